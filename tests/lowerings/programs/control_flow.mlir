// Tensors through recursion, loops, conditions and block arguments.
func.func @power(%x: tensor<2xf64>, %n: index) -> tensor<2xf64> {
  %c1 = arith.constant 1 : index
  %done = arith.cmpi sle, %n, %c1 : index
  %r = scf.if %done -> (tensor<2xf64>) {
    scf.yield %x : tensor<2xf64>
  } else {
    %m = index.sub %n, %c1
    %rest = func.call @power(%x, %m) : (tensor<2xf64>, index) -> tensor<2xf64>
    %product = toy.mul %x, %rest : tensor<2xf64>
    scf.yield %product : tensor<2xf64>
  }
  return %r : tensor<2xf64>
}
func.func @swap(%a: tensor<2xf64>, %n: index) -> (index, tensor<2xf64>) {
  return %n, %a : index, tensor<2xf64>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = index.constant 3
  %x = toy.constant dense<[2.0, -3.0]> : tensor<2xf64>
  %n, %same = call @swap(%x, %c3) : (tensor<2xf64>, index) -> (index, tensor<2xf64>)
  %cube = call @power(%same, %n) : (tensor<2xf64>, index) -> tensor<2xf64>
  toy.print %cube : tensor<2xf64>
  // PRINTS: 8.000000 -27.000000
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %x) -> (tensor<2xf64>) {
    %more = toy.add %so_far, %x : tensor<2xf64>
    scf.yield %more : tensor<2xf64>
  }
  toy.print %sum : tensor<2xf64>
  // PRINTS: 8.000000 -12.000000
  %w:2 = scf.while (%k = %c0, %t = %x) : (index, tensor<2xf64>) -> (index, tensor<2xf64>) {
    %again = arith.cmpi ult, %k, %c3 : index
    scf.condition(%again) %k, %t : index, tensor<2xf64>
  } do {
  ^bb0(%k: index, %t: tensor<2xf64>):
    %next = index.add %k, %c1
    %twice = toy.add %t, %t : tensor<2xf64>
    scf.yield %next, %twice : index, tensor<2xf64>
  }
  %yes = arith.cmpi eq, %w#0, %c3 : index
  scf.if %yes {
    toy.print %w#1 : tensor<2xf64>
    // PRINTS: 16.000000 -24.000000
  }
  cf.cond_br %yes, ^end(%cube, %c1 : tensor<2xf64>, index), ^end(%x, %c0 : tensor<2xf64>, index)
^end(%last: tensor<2xf64>, %which: index):
  printf.print_format "{}% of\n", %which : index
  // PRINTS: 1% of
  toy.print %last : tensor<2xf64>
  // PRINTS: 8.000000 -27.000000
  return
}
