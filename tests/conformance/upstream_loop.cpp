// MLIR's own scf.for to SPIR-V pattern, on a loop whose counter has a user in `index`.
// Prints a line each for: callbacks alone; index's patterns too; buildMaterializations off.

#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/IndexToSPIRV/IndexToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static const char *program = R"(func.func @count() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c1 to %c3 step %c1 {
    %twice = index.add %i, %i
  }
  return
})";

static Value buildCast(OpBuilder &builder, Type type, ValueRange inputs, Location loc) {
  return UnrealizedConversionCastOp::create(builder, loc, type, inputs).getResult(0);
}

static void convert(bool convertIndex, bool buildMaterializations) {
  MLIRContext context;
  context.loadDialect<arith::ArithDialect, func::FuncDialect, index::IndexDialect,
                      scf::SCFDialect, spirv::SPIRVDialect>();
  ScopedDiagnosticHandler handler(&context, [](Diagnostic &error) { llvm::outs() << error << "\n"; });
  auto module = parseSourceString<ModuleOp>(program, &context);
  auto environment = spirv::lookupTargetEnvOrDefault(*module);

  SPIRVTypeConverter converter(environment);
  converter.addSourceMaterialization(buildCast);
  converter.addTargetMaterialization(buildCast);

  RewritePatternSet patterns(&context);
  ScfToSPIRVContext loops;
  populateSCFToSPIRVPatterns(converter, loops, patterns);
  arith::populateArithToSPIRVPatterns(converter, patterns);
  if (convertIndex)
    index::populateIndexToSPIRVPatterns(converter, patterns);

  ConversionConfig config;
  config.buildMaterializations = buildMaterializations;
  auto target = SPIRVConversionTarget::get(environment);
  if (succeeded(applyPartialConversion(*module, *target, std::move(patterns), config)))
    llvm::outs() << "success\n";
}

int main() {
  convert(/*convertIndex=*/false, /*buildMaterializations=*/true);
  convert(/*convertIndex=*/true, /*buildMaterializations=*/true);
  convert(/*convertIndex=*/false, /*buildMaterializations=*/false);
}
