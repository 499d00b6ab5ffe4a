// Enough of toy for the lessons' C++ to compile against.

include "mlir/IR/OpBase.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

class ToyOp<string name, dag operands, dag outputs = (outs F64Tensor)> : Op<Toy_Dialect, name> {
  let arguments = operands;
  let results = outputs;
}

def ConstantOp : ToyOp<"constant", (ins F64ElementsAttr:$value)>;
def AddOp : ToyOp<"add", (ins F64Tensor:$lhs, F64Tensor:$rhs)>;
def MulOp : ToyOp<"mul", (ins F64Tensor:$lhs, F64Tensor:$rhs)>;
def NegOp : ToyOp<"neg", (ins F64Tensor:$input)>;
def TransposeOp : ToyOp<"transpose", (ins F64Tensor:$input)>;
def ReshapeOp : ToyOp<"reshape", (ins F64Tensor:$input)>;
def PrintOp : ToyOp<"print", (ins AnyType:$input), (outs)>;
