// PIPELINE: --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --convert-scf-to-cf --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
func.func @product(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>) -> tensor<4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x4xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x4xf32>) outs(%start : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith),one-shot-bufferize{bufferize-function-boundaries},func.func(convert-linalg-to-affine-loops,lower-affine),convert-scf-to-cf,convert-math-to-llvm,convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts)'
func.func @activate(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %bias = "tosa.const"() {values = dense<[[1.0, 2.0, 3.0]]> : tensor<1x3xf32>} : () -> tensor<1x3xf32>
  %sum = tosa.add %x, %bias : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %e = tosa.exp %sum : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %r = tosa.transpose %e {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
// -----
// PIPELINE: --lower-vector-multi-reduction --convert-vector-to-scf --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --finalize-memref-to-llvm --convert-arith-to-llvm --convert-ub-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @row_sums(%m: memref<?x?xf32>, %i: index, %start: vector<2xf32>) -> vector<2xf32> {
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<2x4xf32>
  %r = vector.multi_reduction <add>, %v, %start [1] : vector<2x4xf32> to vector<2xf32>
  return %r : vector<2xf32>
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(convert-scf-to-cf, func.func(convert-arith-to-llvm{index-bitwidth=32}, convert-index-to-llvm{index-bitwidth=32}), convert-func-to-llvm{index-bitwidth=32}, convert-cf-to-llvm{index-bitwidth=32}, reconcile-unrealized-casts)'
func.func @triangle(%n: index) -> index {
  %zero = index.constant 0
  %one = arith.constant 1 : index
  %r = scf.for %i = %zero to %n step %one iter_args(%sum = %zero) -> index {
    %next = index.add %sum, %i
    scf.yield %next : index
  }
  return %r : index
}
// -----
// PIPELINE: --convert-complex-to-standard --convert-complex-to-llvm --convert-math-to-llvm --convert-math-to-libm --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @spiral(%z: complex<f32>) -> f32 {
  %e = complex.exp %z : complex<f32>
  %x = complex.re %e : complex<f32>
  %r = math.cbrt %x : f32
  return %r : f32
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(func.func(expand-strided-metadata,lower-affine,canonicalize),convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)'
func.func @clear(%m: memref<16x16xi32>, %at: index) {
  %zero = arith.constant 0 : i32
  %row = memref.subview %m[%at, 0] [1, 16] [1, 1] : memref<16x16xi32> to memref<16xi32, strided<[1], offset: ?>>
  affine.for %i = 0 to 16 {
    affine.store %zero, %row[%i] : memref<16xi32, strided<[1], offset: ?>>
  }
  return
}
// -----
// PIPELINE: --async-to-async-runtime --async-runtime-ref-counting --convert-async-to-llvm --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts
func.func @later(%m: memref<f32>, %x: f32) {
  %done = async.execute {
    memref.store %x, %m[] : memref<f32>
    async.yield
  }
  async.await %done : !async.token
  return
}
// -----
// PIPELINE: --convert-math-to-spirv --convert-arith-to-spirv --convert-cf-to-spirv --convert-func-to-spirv --reconcile-unrealized-casts
func.func @root(%x: f32, %y: f32) -> f32 {
  %less = arith.cmpf olt, %x, %y : f32
  cf.cond_br %less, ^small, ^large
^small:
  %r = math.sqrt %x : f32
  return %r : f32
^large:
  return %y : f32
}
// -----
// PIPELINE: --convert-scf-to-openmp --canonicalize --convert-scf-to-cf --convert-openmp-to-llvm --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @fill(%m: memref<?xf32>, %n: index, %x: f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    memref.store %x, %m[%i] : memref<?xf32>
  }
  return
}
// -----
// PIPELINE: --convert-elementwise-to-linalg --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --buffer-deallocation-pipeline --convert-linalg-to-loops --convert-scf-to-cf --expand-strided-metadata --finalize-memref-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm --convert-func-to-llvm=use-bare-ptr-memref-call-conv --reconcile-unrealized-casts
func.func @square_at(%t: tensor<8xf32>, %i: index) -> f32 {
  %squares = arith.mulf %t, %t : tensor<8xf32>
  %r = tensor.extract %squares[%i] : tensor<8xf32>
  return %r : f32
}
