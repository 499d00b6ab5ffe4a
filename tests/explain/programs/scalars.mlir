module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @steps(%x: i32, %n: index, %c: i1) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %x) -> i32 {
      %next = scf.if %c -> i32 {
        %wide = arith.index_cast %i : index to i32
        scf.yield %wide : i32
      } else {
        %square = arith.muli %acc, %acc : i32
        scf.yield %square : i32
      }
      scf.yield %next : i32
    }
    return %r : i32
  }
}
