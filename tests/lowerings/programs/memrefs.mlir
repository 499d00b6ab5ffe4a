// Memrefs that toy's lowering never makes: dynamic, aligned, on the stack, global, freed.
memref.global "private" @counter : memref<i32> = dense<41>
memref.global constant @constant_0 : memref<2xf64> = dense<[0.5, 1.5]> {alignment = 64 : i64}
func.func @corner(%m: memref<?x?xf64>, %i: index, %j: index) -> f64 {
  %x = memref.load %m[%i, %j] : memref<?x?xf64>
  return %x : f64
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %heap = memref.alloc(%c2, %c3) {alignment = 64 : i64} : memref<?x?xf64>
  scf.for %i = %c0 to %c2 step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      %row = index.mul %i, %c3
      %n = index.add %row, %j
      %narrow = index.casts %n : index to i32
      %x = arith.sitofp %narrow : i32 to f64
      memref.store %x, %heap[%i, %j] : memref<?x?xf64>
    }
  }
  %fixed = memref.cast %heap : memref<?x?xf64> to memref<2x3xf64>
  toy.print %fixed : memref<2x3xf64>
  // PRINTS: 0.000000 1.000000 2.000000
  // PRINTS: 3.000000 4.000000 5.000000
  %stack = memref.alloca() : memref<f64>
  %five = call @corner(%heap, %c1, %c2) : (memref<?x?xf64>, index, index) -> f64
  memref.dealloc %heap : memref<?x?xf64>
  memref.store %five, %stack[] : memref<f64>
  toy.print %stack : memref<f64>
  // PRINTS: 5.000000
  %counter = memref.get_global @counter : memref<i32>
  %old = memref.load %counter[] : memref<i32>
  %one = arith.constant 1 : i32
  %new = arith.addi %old, %one : i32
  memref.store %new, %counter[] : memref<i32>
  %again = memref.get_global @counter : memref<i32>
  %count = memref.load %again[] : memref<i32>
  printf.print_format "{}\n", %count : i32
  // PRINTS: 42
  %theirs = memref.get_global @constant_0 : memref<2xf64>
  %ours = toy.constant dense<[0.0, -0.0]> : tensor<2xf64>
  toy.print %theirs : memref<2xf64>
  toy.print %ours : tensor<2xf64>
  // PRINTS: 0.500000 1.500000
  // PRINTS: 0.000000 -0.000000
  return
}
