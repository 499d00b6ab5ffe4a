#id = affine_map<(i, j) -> (i, j)>
func.func @layer(%a: tensor<4x8xf32>, %b: tensor<8x4xf32>, %n: index) -> tensor<4xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<4x4xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
  %g = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) {
  ^bb0(%x: f32, %unused: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<4x4xf32>
  %row = tensor.extract_slice %g[%n, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %r = linalg.reduce ins(%g : tensor<4x4xf32>) outs(%row : tensor<4xf32>) dimensions = [1]
    (%in: f32, %acc: f32) {
      %square = arith.mulf %in, %in : f32
      %sum = arith.addf %square, %acc : f32
      linalg.yield %sum : f32
    }
  return %r : tensor<4xf32>
}
func.func @border(%t: tensor<?xf32>, %n: index, %v: f32) -> tensor<?xf32> {
  %p = tensor.pad %t low[%n] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}
