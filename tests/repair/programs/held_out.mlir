// PIPELINE: --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named), func.func(tosa-to-linalg), tosa-to-tensor, tosa-to-arith, canonicalize, one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}, convert-linalg-to-loops, expand-strided-metadata, lower-affine, convert-scf-to-cf, convert-cf-to-llvm, convert-arith-to-llvm, convert-func-to-llvm, finalize-memref-to-llvm, reconcile-unrealized-casts)'
func.func @pool_and_flatten(%x: tensor<1x4x4x2xf32>) -> tensor<8xf32> {
  %p = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32>
  %s = tosa.const_shape {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = tosa.reshape %p, %s : (tensor<1x2x2x2xf32>, !tosa.shape<1>) -> tensor<8xf32>
  %r = tosa.maximum %flat, %flat : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %d = tosa.sub %r, %flat : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %d : tensor<8xf32>
}
// -----
// PIPELINE: -one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops' -convert-linalg-to-parallel-loops -cse -convert-scf-to-cf -convert-math-to-llvm -convert-func-to-llvm -convert-cf-to-llvm -finalize-memref-to-llvm -convert-arith-to-llvm -reconcile-unrealized-casts
func.func @iterate(%t: tensor<6xf64>, %n: index) -> tensor<6xf64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.for %i = %zero to %n step %one iter_args(%x = %t) -> tensor<6xf64> {
    %fresh = bufferization.alloc_tensor() : tensor<6xf64>
    %y = linalg.sqrt ins(%x : tensor<6xf64>) outs(%fresh : tensor<6xf64>) -> tensor<6xf64>
    scf.yield %y : tensor<6xf64>
  }
  return %r : tensor<6xf64>
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4},lower-affine,convert-scf-to-cf,convert-math-to-llvm,convert-arith-to-llvm),finalize-memref-to-llvm,convert-func-to-llvm{use-bare-ptr-memref-call-conv},convert-cf-to-llvm,reconcile-unrealized-casts)'
func.func @blur(%from: memref<18xf32>, %to: memref<16xf32>) {
  affine.for %i = 0 to 16 {
    %a = affine.load %from[%i] : memref<18xf32>
    %b = affine.load %from[%i + 2] : memref<18xf32>
    %c = math.fma %a, %b, %a : f32
    affine.store %c, %to[%i] : memref<16xf32>
  }
  return
}
// -----
// PIPELINE: --convert-math-to-funcs --arith-expand --convert-scf-to-cf --convert-index-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func private @power(%x: i32, %y: i32) -> i32 {
  %r = math.ipowi %x, %y : i32
  return %r : i32
}
func.func @halvings(%x: i32, %limit: index) -> i32 {
  %two = arith.constant 2 : i32
  %floor = index.casts %limit : index to i32
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %more = arith.cmpi sgt, %a, %floor : i32
    scf.condition(%more) %a : i32
  } do {
  ^body(%b: i32):
    %half = arith.floordivsi %b, %two : i32
    scf.yield %half : i32
  }
  %p = call @power(%r, %two) : (i32, i32) -> i32
  return %p : i32
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(func.func(lower-vector-mask,convert-vector-to-scf{full-unroll}),convert-scf-to-cf,convert-vector-to-llvm{vector-contract-lowering=outerproduct},convert-to-llvm,reconcile-unrealized-casts)'
func.func @masked_outer(%m: memref<?xf32>, %n: index) {
  %zero = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %mask = vector.create_mask %n : vector<4xi1>
  %v = vector.mask %mask { vector.transfer_read %m[%zero], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %o = vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32>
  vector.print %o : vector<4x4xf32>
  return
}
// -----
// PIPELINE: --expand-realloc --expand-strided-metadata --lower-affine --convert-scf-to-cf --finalize-memref-to-llvm --convert-func-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm --canonicalize --reconcile-unrealized-casts
func.func @grow(%m: memref<?xi64>, %n: index, %x: i64) -> memref<?xi64> {
  %zero = arith.constant 0 : index
  %bigger = memref.realloc %m(%n) : memref<?xi64> to memref<?xi64>
  memref.store %x, %bigger[%zero] : memref<?xi64>
  return %bigger : memref<?xi64>
}
// -----
// PIPELINE: --shape-to-shape-lowering --convert-shape-to-std --one-shot-bufferize=bufferize-function-boundaries --convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
func.func @size(%t: tensor<?x?xf32>) -> index {
  %s = shape.shape_of %t : tensor<?x?xf32> -> tensor<?xindex>
  %n = shape.num_elements %s : tensor<?xindex> -> index
  return %n : index
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(func.func(lower-affine),convert-math-to-spirv,convert-scf-to-spirv,reconcile-unrealized-casts)'
func.func @waves(%x: f32) -> f32 {
  %r = affine.for %i = 0 to 5 iter_args(%y = %x) -> f32 {
    %s = math.sin %y : f32
    %t = arith.addf %s, %x : f32
    affine.yield %t : f32
  }
  return %r : f32
}
// -----
// PIPELINE: --one-shot-bufferize=bufferize-function-boundaries --scf-forall-to-for --convert-linalg-to-affine-loops --fold-memref-alias-ops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @tiles(%t: tensor<16xf32>, %x: f32) -> tensor<20xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<16xf32> {
    %at = affine.apply affine_map<(d) -> (d * 4)>(%i)
    %part = tensor.extract_slice %out[%at] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %full = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %full into %out[%at] [4] [1] : tensor<4xf32> into tensor<16xf32>
    }
  }
  %p = tensor.pad %r low[2] high[2] {
  ^pad(%j: index):
    tensor.yield %x : f32
  } : tensor<16xf32> to tensor<20xf32>
  return %p : tensor<20xf32>
}
// -----
// PIPELINE: --convert-scf-to-cf --convert-complex-to-libm --convert-complex-to-llvm --convert-cf-to-llvm=index-bitwidth=32 --convert-arith-to-llvm=index-bitwidth=32 --finalize-memref-to-llvm=index-bitwidth=32 --convert-func-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts
func.func @pick(%m: memref<4xcomplex<f64>>, %i: index, %j: index) -> complex<f64> {
  %less = arith.cmpi ult, %i, %j : index
  %k = scf.if %less -> index {
    scf.yield %i : index
  } else {
    scf.yield %j : index
  }
  %z = memref.load %m[%k] : memref<4xcomplex<f64>>
  %s = complex.sqrt %z : complex<f64>
  %r = complex.mul %s, %z : complex<f64>
  return %r : complex<f64>
}
// -----
// PIPELINE: --pass-pipeline='builtin.module(tosa-to-scf,func.func(tosa-to-linalg,linalg-fuse-elementwise-ops),one-shot-bufferize{bufferize-function-boundaries},func.func(convert-linalg-to-loops,convert-scf-to-cf),convert-math-to-libm,finalize-memref-to-llvm,convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts)'
func.func @either(%which: tensor<i1>, %x: tensor<5xf32>) -> tensor<5xf32> {
  %r = "tosa.cond_if"(%which) ({
    %a = tosa.erf %x : (tensor<5xf32>) -> tensor<5xf32>
    tosa.yield %a : tensor<5xf32>
  }, {
    %b = tosa.tanh %x : (tensor<5xf32>) -> tensor<5xf32>
    tosa.yield %b : tensor<5xf32>
  }) : (tensor<i1>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
// -----
// PIPELINE: --convert-vector-to-spirv --convert-index-to-spirv --convert-ub-to-spirv --convert-arith-to-spirv --convert-func-to-spirv --reconcile-unrealized-casts
func.func @lanes(%x: f32, %i: index) -> vector<4xf32> {
  %twice = index.add %i, %i
  %n = arith.index_cast %twice : index to i32
  %y = arith.sitofp %n : i32 to f32
  %blank = ub.poison : vector<4xf32>
  %v = vector.insert %y, %blank[0] : f32 into vector<4xf32>
  %w = vector.broadcast %x : f32 to vector<4xf32>
  %r = arith.mulf %v, %w : vector<4xf32>
  return %r : vector<4xf32>
}
