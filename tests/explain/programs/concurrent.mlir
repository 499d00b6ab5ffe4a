func.func @kernel(%m: memref<?xf32>, %n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %base = arith.muli %bx, %sx : index
    %i = arith.addi %base, %tx : index
    memref.store %x, %m[%i] : memref<?xf32>
    gpu.terminator
  }
  return
}
func.func @later(%x: f32) -> f32 {
  %first, %v = async.execute -> !async.value<f32> {
    async.yield %x : f32
  }
  %second, %w = async.execute [%first] (%v as %inner: !async.value<f32>) -> !async.value<f32> {
    %twice = arith.addf %inner, %inner : f32
    async.yield %twice : f32
  }
  %r = async.await %w : !async.value<f32>
  return %r : f32
}
