// a use before its definition
func.func @f() {
  %0 = index.add %1, %1 // error: operand #0 does not dominate this use
  %1 = index.constant 1
  return
}
// -----
// a module is a graph
%0 = index.add %1, %1
%1 = index.constant 1
// -----
// an unknown op may hold a graph, and need no terminator
"some.op"() ({
  %0 = index.add %0, %0
}) : () -> ()
// -----
// a loop that uses its own result
func.func @f(%n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%k = %n) -> (index) {
    scf.yield %r : index // error: does not dominate
  }
  return
}
// -----
// a value from outside a function
%0 = index.constant 1
func.func @f() -> index {
  return %0 : index // error: defined outside the region of 'func.func'
}
// -----
// a value from outside an llvm function
%0 = llvm.mlir.constant(1 : i32) : i32
llvm.func @f() -> i32 {
  llvm.return %0 : i32 // error: defined outside the region of 'llvm.func'
}
// -----
// no terminator
func.func @f() {
  %0 = index.constant 1 // error: no terminator
}
// -----
// a block that was converted without its branch
func.func @f(%n: index) {
  cf.br ^next(%n : index) // error: passes (index), but its successor takes (i64)
^next(%m: i64):
  return
}
// -----
// the second edge of a branch
func.func @f(%c: i1) {
  cf.cond_br %c, ^a, ^b // error: passes (), but its successor takes (i1)
^a:
  return
^b(%d: i1):
  return
}
// -----
// a case of a switch
func.func @f(%n: i32) {
  cf.switch %n : i32, [default: ^a, 1: ^a, 2: ^b(%n : i32)] // error: passes (i32)
^a:
  return
^b(%m: i64):
  return
}
// -----
// a branch to the entry block
"some.op"() ({
^entry:
  cf.br ^entry // error: entry block
}) : () -> ()
// -----
// a public declaration
func.func @f(i32) // error: cannot have public visibility
// -----
// a function that was converted without its call
func.func private @g(i64)
func.func @f(%n: index) {
  call @g(%n) : (index) -> () // error: passes (index), but @g takes (i64)
  return
}
// -----
// a call that was not converted with its function
llvm.func @g()
func.func @f() {
  call @g() : () -> () // error: '@g' does not reference a func.func
  return
}
// -----
// an llvm call with the wrong result
llvm.func @g() -> i32
llvm.func @f() {
  %0 = llvm.call @g() : () -> i64 // error: yields (i64), but @g returns (i32)
  llvm.return
}
// -----
// a variadic call
llvm.func @g(i32, ...)
llvm.func @f(%n: i32) {
  llvm.call @g(%n, %n) vararg(!llvm.func<void (i32, ...)>) : (i32, i32) -> ()
  llvm.return
}
// -----
// a variadic call that does not say so
llvm.func @g(i32, ...)
llvm.func @f(%n: i32) {
  llvm.call @g(%n, %n) : (i32, i32) -> () // error: var_callee_type
  llvm.return
}
// -----
// an llvm return of the wrong type
llvm.func @f(%n: i32) -> i64 {
  llvm.return %n : i32 // error: returns (i32), but the function's signature says (i64)
}
// -----
// an llvm op that ignored its adaptor
func.func @f(%m: memref<f64>, %p: !llvm.ptr) {
  llvm.store %m, %p : memref<f64>, !llvm.ptr // error: needs LLVM dialect-compatible types
  return
}
// -----
// a descriptor with a field of the wrong width
llvm.func @f(%d: !llvm.struct<(ptr, i64)>, %n: i32) {
  %0 = "llvm.insertvalue"(%d, %n) <{position = array<i64: 1>}> // error: that member is (i64)
    : (!llvm.struct<(ptr, i64)>, i32) -> !llvm.struct<(ptr, i64)>
  llvm.return
}
// -----
// an extension that extends nothing
llvm.func @f(%n: i64) {
  %0 = "llvm.sext"(%n) : (i64) -> i64 // error: cannot go from 'i64' to 'i64'
  llvm.return
}
// -----
// a global that is not there
func.func @f() {
  %0 = memref.get_global @g : memref<f64> // error: does not reference a memref.global
  return
}
// -----
// a loop whose result kept its old type
func.func @f(%n: index, %x: i64) {
  %r = "scf.for"(%n, %n, %n, %x) ({ // error: yields (index), but it carries (i64)
  ^bb0(%i: index, %k: i64):
    scf.yield %k : i64
  }) : (index, index, index, i64) -> index
  return
}
// -----
// a condition with a result and no else
func.func @f(%c: i1) {
  %r = "scf.if"(%c) ({ // error: must have an else block
    scf.yield %c : i1
  }, {}) : (i1) -> i1
  return
}
// -----
// two symbols of one name
module { // error: Redefinition of symbol
  func.func private @f()
  func.func private @f()
}
