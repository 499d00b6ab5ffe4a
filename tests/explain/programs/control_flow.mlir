func.func private @log(i32, f32) -> (i32, i1)
func.func @loops(%n: index, %m: memref<?xf32>, %c: i1, %k: i32) -> (f32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %minus = arith.constant -1 : i32
  %zero = arith.constant 0.0 : f32
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero, %count = %k) -> (f32, i32) {
    %x = memref.load %m[%i] : memref<?xf32>
    %y = scf.if %c -> f32 {
      %z = arith.addf %x, %sum : f32
      scf.yield %z : f32
    } else {
      scf.yield %sum : f32
    }
    %p:2 = func.call @log(%count, %y) : (i32, f32) -> (i32, i1)
    scf.if %p#1 {
      memref.store %y, %m[%i] : memref<?xf32>
    }
    scf.yield %y, %p#0 : f32, i32
  }
  %w = scf.while (%a = %r#1) : (i32) -> i32 {
    %go = arith.cmpi sgt, %a, %minus : i32
    scf.condition(%go) %a : i32
  } do {
  ^bb0(%b: i32):
    %next = arith.addi %b, %minus : i32
    scf.yield %next : i32
  }
  %s = scf.index_switch %n -> i32
  case 2 {
    scf.yield %w : i32
  }
  default {
    scf.yield %k : i32
  }
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) {
    %v = memref.load %m[%j] : memref<?xf32>
    memref.store %v, %m[%i] : memref<?xf32>
  }
  cf.assert %c, "error: 100%done {of} \"it\" // ^bb9"
  return %r#0, %s : f32, i32
}
func.func @branches(%flag: i32, %a: index) -> index {
  cf.br ^define
^use(%v: index):
  %sum = arith.addi %v, %late : index
  return %sum : index
^define:
  %late = arith.muli %a, %a : index
  cf.switch %flag : i32, [default: ^use(%a : index), 4: ^use(%late : index), 5: ^other]
^other:
  %f = func.constant @branches : (i32, index) -> index
  %again = func.call_indirect %f(%flag, %late) : (i32, index) -> index
  cf.br ^use(%again : index)
}
