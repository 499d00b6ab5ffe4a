func.func @f(%m: memref<2x3xi32>, %i: index) {
  %s = shape.const_shape [1, 2, 3] : tensor<3xindex>
  %t = bufferization.to_tensor %m restrict : memref<2x3xi32> to tensor<2x3xi32>
  %u = tosa.transpose %t {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %b = bufferization.to_buffer %u read_only : tensor<3x2xi32> to memref<3x2xi32>
  %c = index.constant 3
  %0 = index.add %i, %c
  %1 = index.sub %0, %c
  %2 = index.mul %1, %c
  %3 = index.divs %2, %c
  %4 = index.rems %3, %c
  %n = index.casts %4 : index to i32
  %one = spirv.Constant 1 : i32
  spirv.mlir.loop control(Unroll) {
    spirv.Branch ^header(%one : i32)
  ^header(%k: i32):
    %more = spirv.SLessThan %k, %n : i32
    spirv.BranchConditional %more, ^body, ^merge
  ^body:
    %5 = spirv.IMul %k, %k : i32
    %6 = spirv.ISub %5, %k : i32
    %7 = spirv.IAdd %k, %one : i32
    spirv.Branch ^header(%7 : i32)
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
memref.global "private" constant @table : memref<2xf64> = dense<[1.0, 2.0]> {alignment = 64 : i64}
memref.global @scratch : memref<2xi32> = uninitialized
memref.global "private" @elsewhere : memref<f32>
