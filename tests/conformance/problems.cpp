// Replays four forum problems, broken and fixed, on real MLIR with the real
// dialects. problems.txt holds the output.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace {

using Rewrite = std::function<void(Operation *, ArrayRef<Value>, ConversionPatternRewriter &)>;

/// A pattern that always matches its root op.
struct Lowering : ConversionPattern {
  Lowering(StringRef root, const TypeConverter *converter, Rewrite rewrite, MLIRContext *context)
      : ConversionPattern(root, 1, context), rewrite(std::move(rewrite)) {
    typeConverter = converter;
  }
  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const override {
    rewrite(op, operands, rewriter);
    return success();
  }
  Rewrite rewrite;
};

struct Setup {
  explicit Setup(MLIRContext &context) : context(context), target(context), patterns(&context) {
    converter.addConversion([](Type type) { return type; });
    target.addLegalDialect("arith", "index");
    target.addLegalOp<ModuleOp>();
  }
  OperationName op(StringRef name) { return OperationName(name, &context); }
  void lower(StringRef root, bool withConverter, Rewrite rewrite) {
    patterns.add<Lowering>(root, withConverter ? &converter : nullptr, rewrite, &context);
  }
  MLIRContext &context;
  TypeConverter converter;
  ConversionTarget target;
  RewritePatternSet patterns;
};

Value buildCast(OpBuilder &builder, Type type, ValueRange inputs, Location loc) {
  return UnrealizedConversionCastOp::create(builder, loc, type, inputs).getResult(0);
}

const char *constantAndPrintIR = R"(func.func @main() {
  %0 = "my_dialect.constant"() {value = dense<[[1, 2], [3, 4]]> : tensor<2x2xui8>} : () -> tensor<2x2xui8>
  "my_dialect.print"(%0) : (tensor<2x2xui8>) -> ()
  return
})";

void constantAndPrint(Setup &s, StringRef variant) {
  s.target.addLegalDialect("func", "memref");
  s.target.addIllegalDialect("my_dialect");
  if (variant == "fixed")
    s.target.addDynamicallyLegalOp(s.op("my_dialect.print"), [](Operation *op) {
      return llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
    });
  else
    s.target.addLegalOp(s.op("my_dialect.print"));
  s.lower("my_dialect.constant", false, [](Operation *op, auto, auto &rewriter) {
    auto tensor = cast<RankedTensorType>(op->getResult(0).getType());
    auto type = MemRefType::get(tensor.getShape(), tensor.getElementType());
    rewriter.replaceOp(op, memref::AllocaOp::create(rewriter, op->getLoc(), type));
  });
  s.lower("my_dialect.print", false, [](Operation *op, auto operands, auto &rewriter) {
    rewriter.modifyOpInPlace(op, [&] { op->setOperands(operands); });
  });
}

const char *allocIR = R"(func.func @my_standalone() {
  %0 = memref.alloc() : memref<5xi64>
  "standalone.MyOp"(%0, %0, %0) : (memref<5xi64>, memref<5xi64>, memref<5xi64>) -> ()
  return
})";

void alloc(Setup &s, StringRef variant) {
  if (variant == "fixed")
    s.target.addLegalDialect("memref");
  if (variant == "op marked illegal")
    s.target.addIllegalDialect("standalone");
  s.lower("standalone.MyOp", false, [](Operation *op, auto, auto &rewriter) {
    memref::AllocOp::create(rewriter, op->getLoc(), MemRefType::get({5}, rewriter.getI64Type()));
    Value one = arith::ConstantOp::create(rewriter, op->getLoc(), rewriter.getI64IntegerAttr(1));
    arith::AddIOp::create(rewriter, op->getLoc(), one, one);
    rewriter.eraseOp(op);
  });
}

const char *returnTypeIR = R"(func.func @const_shape() -> tensor<3xindex> {
  %shape = shape.const_shape [1, 2, 3] : tensor<3xindex>
  return %shape : tensor<3xindex>
})";

void returnType(Setup &s, StringRef variant) {
  bool fixed = variant == "fixed", asPosted = variant.starts_with("as posted");
  s.lower("shape.const_shape", fixed, [=](Operation *op, auto, auto &rewriter) {
    Value one = arith::ConstantOp::create(rewriter, op->getLoc(), rewriter.getI32IntegerAttr(1));
    Value two = arith::ConstantOp::create(rewriter, op->getLoc(), rewriter.getI32IntegerAttr(2));
    Value sum = arith::AddIOp::create(rewriter, op->getLoc(), one, two);
    Value old = op->getResult(0);
    rewriter.replaceOp(op, sum);
    if (asPosted) // A second replacement of the same value: API misuse.
      rewriter.replaceAllUsesWith(old, sum);
  });
  if (!fixed)
    return;
  s.converter.addConversion([](RankedTensorType type) { return IntegerType::get(type.getContext(), 32); });
  populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(s.patterns, s.converter);
  populateReturnOpTypeConversionPattern(s.patterns, s.converter);
  s.target.addDynamicallyLegalOp<func::FuncOp>(
      [&](func::FuncOp op) { return s.converter.isSignatureLegal(op.getFunctionType()); });
  s.target.addDynamicallyLegalOp<func::ReturnOp>([&](Operation *op) { return s.converter.isLegal(op); });
}

const char *loopIR = R"(func.func @forward() {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c32 step %c1 {
    %1 = index.add %i, %i
  }
  return
})";

/// Turns the loop and its constants from index to i32, and leaves index.add alone.
void loop(Setup &s, StringRef variant) {
  s.converter.addConversion([](IndexType type) { return IntegerType::get(type.getContext(), 32); });
  if (variant.starts_with("cast"))
    s.converter.addSourceMaterialization(buildCast);
  if (variant.starts_with("target"))
    s.converter.addTargetMaterialization(buildCast);
  if (variant.starts_with("index_cast"))
    s.converter.addSourceMaterialization([](OpBuilder &b, Type type, ValueRange in, Location loc) {
      return Value(arith::IndexCastOp::create(b, loc, type, in.front()));
    });
  s.target.addDynamicallyLegalOp<scf::ForOp, arith::ConstantOp>(
      [&](Operation *op) { return s.converter.isLegal(op); });
  s.lower("arith.constant", true, [](Operation *op, auto, auto &rewriter) {
    auto value = rewriter.getI32IntegerAttr(op->getAttrOfType<IntegerAttr>("value").getInt());
    rewriter.replaceOp(op, arith::ConstantOp::create(rewriter, op->getLoc(), value));
  });
  const TypeConverter *converter = variant.ends_with("no converter") ? nullptr : &s.converter;
  s.lower("scf.for", true, [&s, converter](Operation *op, auto operands, auto &rewriter) {
    Block *body = cast<scf::ForOp>(op).getBody();
    auto signature = *s.converter.convertBlockSignature(body);
    rewriter.applySignatureConversion(body, signature, converter);
    rewriter.modifyOpInPlace(op, [&] { op->setOperands(operands); });
  });
}

void replay(StringRef subject, StringRef ir, void (*configure)(Setup &, StringRef),
            ArrayRef<StringRef> variants) {
  for (StringRef variant : variants)
    for (bool build : {true, false}) {
      llvm::outs() << "=== " << subject << " / " << variant << " / buildMaterializations="
                   << (build ? "true" : "false") << "\n";
      MLIRContext context(MLIRContext::Threading::DISABLED);
      context.allowUnregisteredDialects();
      context.loadDialect<arith::ArithDialect, func::FuncDialect, index::IndexDialect,
                          memref::MemRefDialect, scf::SCFDialect, shape::ShapeDialect>();
      llvm::SourceMgr source;
      source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(ir, "in.mlir"), {});
      SourceMgrDiagnosticHandler handler(source, &context, llvm::outs());
      OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(source, &context);

      Setup setup(context);
      configure(setup, variant);
      ConversionConfig config;
      config.buildMaterializations = build;
      LogicalResult status =
          applyPartialConversion(*module, setup.target, std::move(setup.patterns), config);
      bool valid = succeeded(verify(*module));
      llvm::outs() << "--- " << (succeeded(status) ? "success" : "failure")
                   << (valid ? "" : ", and the IR does not verify") << "\n" << *module << "\n";
      llvm::outs().flush();
    }
}

} // namespace

int main() {
  replay("constant and print", constantAndPrintIR, constantAndPrint, {"broken", "fixed"});
  replay("memref.alloc", allocIR, alloc, {"broken", "op marked illegal", "fixed"});
  replay("loop argument", loopIR, loop,
         {"no materialization", "target materialization only", "cast as source materialization",
          "index_cast as source materialization", "cast as source materialization, no converter"});
  replay("return type", returnTypeIR, returnType, {"one replacement", "fixed", "as posted"});
}
