#even = affine_set<(i)[n] : (i mod 2 == 0, n - i - 1 >= 0)>
memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @sweep(%m: memref<16x16xf32>, %n: index, %z: complex<f32>) -> f32 {
  %pad = complex.abs %z : complex<f32>
  %table = memref.get_global @table : memref<4xf32>
  affine.for %i = 0 to min affine_map<()[n] -> (n, 12)>()[%n] step 4 {
    affine.if #even(%i)[%n] {
      %v = vector.transfer_read %m[%i, %n], %pad : memref<16x16xf32>, vector<2x4xf32>
      %w = arith.mulf %v, %v : vector<2x4xf32>
      vector.transfer_write %w, %m[%i, %i] : vector<2x4xf32>, memref<16x16xf32>
    } else {
      %x = affine.load %table[%i mod 4] : memref<4xf32>
      affine.store %x, %m[%i + 1, symbol(%n)] : memref<16x16xf32>
    }
  }
  affine.parallel (%i, %j) = (0, 0) to (4, symbol(%n)) {
    affine.store %pad, %m[%i, %j] : memref<16x16xf32>
  }
  %window = memref.subview %m[%n, 2] [4, 4] [1, 1] : memref<16x16xf32> to memref<4x4xf32, strided<[16, 1], offset: ?>>
  %row = vector.load %window[%n, %n] : memref<4x4xf32, strided<[16, 1], offset: ?>>, vector<4xf32>
  %total = vector.reduction <add>, %row : vector<4xf32> into f32
  return %total : f32
}
