// As the tutorial's compiler prints it with -mlir-print-debuginfo.
module {
  toy.func private @square(%arg0: tensor<3x2xf64> loc("a.toy":1:1)) -> tensor<3x2xf64> {
    %0 = toy.mul %arg0, %arg0 : (tensor<3x2xf64>, tensor<3x2xf64>) -> tensor<3x2xf64> loc(#loc1)
    toy.return %0 : tensor<3x2xf64> loc(unknown)
  } loc("a.toy":1:1)
  toy.func @main() {
    %0 = toy.constant dense<[1.000000e+00, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf64> loc("a.toy":5:17)
    %1 = toy.reshape(%0 : tensor<6xf64>) to tensor<2x3xf64> loc("a.toy":5:3)
    %2 = toy.transpose(%1 : tensor<2x3xf64>) to tensor<3x2xf64> loc(callsite("a.toy":2:10 at "a.toy":6:11))
    %3 = toy.mul %2, %2 : tensor<3x2xf64> loc(fused["a.toy":2:25, "b"])
    %4 = "toy.constant"() {value = dense<0.5> : tensor<3x2xf64>} : () -> tensor<3x2xf64>
    %5 = toy.add %3, %4 : tensor<3x2xf64>
    toy.print %5 : tensor<3x2xf64> loc("a.toy":7:3)
    toy.return loc("a.toy":4:1)
  } loc("a.toy":4:1)
} loc(unknown)
#loc1 = loc("a.toy":2:25)
