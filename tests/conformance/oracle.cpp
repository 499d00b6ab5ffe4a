// Runs dialect conversions, described as data, on the real MLIR driver.
// Reads one JSON case a line on stdin, writes one JSON result a line on stdout.
// FORMAT.md defines both.     Usage: oracle [RUNS]

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/ControlFlow/Transforms/StructuralTypeConversions.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <iostream>
#include <random>
#include <set>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
namespace json = llvm::json;

namespace {

//===--- Reading cases and writing results --------------------------------===//

json::Object echoed; // The fields that a result repeats from its case.

std::string serialize(const json::Value &value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text;
}

void emit(json::Object result) {
  for (auto &[key, value] : echoed)
    result[key] = value;
  std::cout << serialize(std::move(result)) << std::endl;
}

json::Object undefined(StringRef reason, const Twine &detail, json::Object result = {}) {
  result["status"] = "undefined";
  result["reason"] = reason.str();
  result["detail"] = detail.str();
  return result;
}

/// Ends the process that runs the current case.
[[noreturn]] void giveUp(StringRef reason, const Twine &detail) {
  emit(undefined(reason, detail));
  _exit(0);
}

template <typename T> T need(T found, const Twine &what) {
  if (!found)
    giveUp("bad_case", "missing or wrong: " + what);
  return found;
}

const json::Object &asObject(const json::Value &v) { return *need(v.getAsObject(), "object"); }
StringRef asString(const json::Value &v) { return *need(v.getAsString(), "string"); }
StringRef text(const json::Object &o, StringRef key) { return *need(o.getString(key), key); }
bool flag(const json::Object &o, StringRef key) { return *need(o.getBoolean(key), key); }
const json::Array &list(const json::Object &o, StringRef key) { return *need(o.getArray(key), key); }
const json::Object &child(const json::Object &o, StringRef key) { return *need(o.getObject(key), key); }

StringRef oneOf(const json::Object &o, StringRef key, ArrayRef<StringRef> choices) {
  need(llvm::is_contained(choices, text(o, key)), key);
  return text(o, key);
}

/// Op ids travel in locations, so that new ops and diagnostics inherit them.
json::Value idOf(Location loc) {
  auto fileLoc = dyn_cast<FileLineColLoc>(loc);
  return fileLoc ? json::Value(fileLoc.getLine()) : json::Value(nullptr);
}

std::vector<Operation *> numberOps(Operation *root) {
  std::vector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    op->setLoc(FileLineColLoc::get(op->getContext(), "op", ops.size(), 0));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(op->getLoc());
    ops.push_back(op);
  });
  return ops;
}

Operation *createOp(OpBuilder &builder, Location loc, StringRef name, ValueRange operands,
                    TypeRange types, unsigned regions = 0) {
  OperationState state(loc, name, operands, types);
  while (regions--)
    state.addRegion();
  return builder.create(state);
}

//===--- Type converter and target ----------------------------------------===//

void setUpConverter(TypeConverter &converter, const json::Object &spec, MLIRContext &context) {
  auto parse = [&](StringRef type) { return need(parseType(type, &context), "type " + type); };
  if (flag(spec, "identity"))
    converter.addConversion([](Type type) { return type; });
  for (const json::Value &entry : list(spec, "rules")) {
    const json::Object &rule = asObject(entry);
    Type from = parse(text(rule, "from"));
    bool fails = need(rule.get("to"), "to")->getAsNull().has_value();
    SmallVector<Type> to;
    if (!fails)
      for (const json::Value &type : list(rule, "to"))
        to.push_back(parse(asString(type)));
    converter.addConversion(
        [=](Type type, SmallVectorImpl<Type> &out) -> std::optional<LogicalResult> {
          if (type != from)
            return std::nullopt;
          out.append(to);
          return failure(fails);
        });
  }
  // An entry is the name of the op to build, or null for a callback that declines.
  for (const json::Value &entry : list(spec, "source"))
    converter.addSourceMaterialization(
        [name = entry.getAsString()](OpBuilder &b, Type type, ValueRange in, Location loc) {
          return name ? createOp(b, loc, *name, in, type)->getResult(0) : Value();
        });
  for (const json::Value &entry : list(spec, "target"))
    converter.addTargetMaterialization(
        [name = entry.getAsString()](OpBuilder &b, TypeRange types, ValueRange in,
                                     Location loc) -> SmallVector<Value> {
          if (!name)
            return {};
          return createOp(b, loc, *name, in, types)->getResults();
        });
}

ConversionTarget::DynamicLegalityCallbackFn predicate(const json::Object &rule,
                                                      const TypeConverter &converter) {
  StringRef name = oneOf(rule, "predicate",
                         {"always", "never", "abstain", "marked", "marked_or_abstain",
                          "operands_legal", "types_legal", "regions_legal", "signature_legal"});
  return [name, &converter](Operation *op) -> std::optional<bool> {
    if (name == "always" || name == "never")
      return name == "always";
    if (name == "abstain" || (name == "marked_or_abstain" && !op->hasAttr("marked")))
      return std::nullopt;
    if (name == "marked" || name == "marked_or_abstain")
      return op->hasAttr("marked");
    if (name == "operands_legal")
      return converter.isLegal(op->getOperandTypes());
    auto function = dyn_cast<func::FuncOp>(op);
    if (function && name != "types_legal" && !converter.isSignatureLegal(function.getFunctionType()))
      return false;
    if (name == "regions_legal")
      for (Region &region : op->getRegions())
        if (!converter.isLegal(&region))
          return false;
    return converter.isLegal(op);
  };
}

void setUpTarget(ConversionTarget &target, const json::Array &rules,
                 const TypeConverter &converter, MLIRContext &context) {
  for (const json::Value &entry : rules) {
    const json::Object &rule = asObject(entry);
    StringRef on = oneOf(rule, "on", {"op", "dialect", "unknown", "stock_scf"});
    if (on == "stock_scf") {
      scf::populateSCFStructuralTypeConversionTarget(converter, target);
      continue;
    }
    StringRef action = oneOf(rule, "action", {"legal", "illegal", "dynamic"});
    if (on == "unknown") {
      need(action == "dynamic", "action for unknown ops");
      target.markUnknownOpDynamicallyLegal(predicate(rule, converter));
    } else if (on == "dialect") {
      StringRef name = text(rule, "name");
      if (action == "legal")
        target.addLegalDialect(name);
      else if (action == "illegal")
        target.addIllegalDialect(name);
      else
        target.addDynamicallyLegalDialect(predicate(rule, converter), name);
    } else {
      OperationName name(text(rule, "name"), &context);
      if (action == "legal")
        target.addLegalOp(name);
      else if (action == "illegal")
        target.addIllegalOp(name);
      else
        target.addDynamicallyLegalOp(name, predicate(rule, converter));
      if (rule.getBoolean("recursive").value_or(false)) {
        need(action != "illegal", "action for a recursively legal op");
        target.markOpRecursivelyLegal(name, {});
      }
    }
  }
}

//===--- Patterns ---------------------------------------------------------===//

class DataPattern : public ConversionPattern {
public:
  using AnyOp = MatchAnyOpTypeTag;

  /// `root` is an op name or AnyOp().
  template <typename Root>
  DataPattern(Root root, const json::Object &spec, const TypeConverter &converter,
              unsigned benefit, ArrayRef<StringRef> generates, MLIRContext *context)
      : ConversionPattern(root, benefit, context, generates), spec(spec), converter(converter) {
    if (flag(spec, "converter"))
      typeConverter = &converter;
  }

  LogicalResult matchAndRewrite(Operation *op, ArrayRef<ValueRange> adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    if (!flag(spec, "one_to_n") && failed(getOneToOneAdaptorOperands(adaptor)))
      return failure();
    if (!getRootKind() && op->isRegistered())
      return failure();
    StringRef action = text(spec, "action");
    if (action == "replace")
      return replace(op, adaptor, rewriter);
    if (action == "update")
      return update(op, adaptor, rewriter);
    if (action == "inline")
      return inlineBody(op, adaptor, rewriter);
    if (action == "split")
      return split(op, rewriter);
    if (action == "merge")
      return merge(op, adaptor, rewriter);
    if (action == "erase") {
      rewriter.eraseOp(op);
      return success();
    }
    if (action == "forward" && op->getNumResults() == 1 && !adaptor.empty()) {
      rewriter.replaceOpWithMultiple(op, adaptor.take_front(1));
      return success();
    }
    return failure();
  }

private:
  static SmallVector<Value> flatten(ArrayRef<ValueRange> groups) {
    SmallVector<Value> values;
    for (ValueRange group : groups)
      llvm::append_range(values, group);
    return values;
  }

  void createSideOp(Operation *op, ConversionPatternRewriter &rewriter) const {
    if (std::optional<StringRef> side = spec.getString("side"))
      createOp(rewriter, op->getLoc(), *side, {}, {});
  }

  LogicalResult convertRegions(Operation *op, ConversionPatternRewriter &rewriter) const {
    for (Region &region : op->getRegions())
      if (failed(rewriter.convertRegionTypes(&region, converter)))
        return failure();
    return success();
  }

  /// The first arguments of each entry block become the operands' new values.
  LogicalResult remapRegions(Operation *op, ArrayRef<ValueRange> adaptor,
                             ConversionPatternRewriter &rewriter) const {
    for (Region &region : op->getRegions()) {
      if (region.empty())
        continue;
      TypeConverter::SignatureConversion entry(region.getNumArguments());
      for (auto [index, type] : llvm::enumerate(region.getArgumentTypes())) {
        if (index < adaptor.size() && !adaptor[index].empty())
          entry.remapInput(index, llvm::to_vector(adaptor[index]));
        else if (failed(converter.convertSignatureArg(index, type, entry)))
          return failure();
      }
      if (std::optional<StringRef> type = spec.getString("append"))
        entry.addInputs(need(parseType(*type, getContext()), "append"));
      if (failed(rewriter.convertRegionTypes(&region, converter, &entry)))
        return failure();
    }
    return success();
  }

  bool canConvertRegions(Operation *op) const {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!converter.convertBlockSignature(&block))
          return false;
    return true;
  }

  LogicalResult replace(Operation *op, ArrayRef<ValueRange> adaptor,
                        ConversionPatternRewriter &rewriter) const {
    StringRef regions = oneOf(spec, "regions", {"convert", "remap", "move", "drop"});
    bool convertResults = oneOf(spec, "results", {"converted", "original"}) == "converted";
    SmallVector<Type> types;
    SmallVector<size_t> ends; // Where each old result's group ends in `types`.
    for (Type type : op->getResultTypes()) {
      if (!convertResults)
        types.push_back(type);
      else if (failed(converter.convertType(type, types)))
        return failure();
      ends.push_back(types.size());
    }
    if ((regions == "convert" || regions == "remap") && !canConvertRegions(op))
      return failure();

    createSideOp(op, rewriter);
    SmallVector<Value> values = flatten(adaptor);
    if (oneOf(spec, "operands", {"adaptor", "original"}) == "original")
      values = op->getOperands();
    need(!list(spec, "ops").empty(), "ops");
    unsigned numRegions = regions == "drop" ? 0 : op->getNumRegions();
    for (const json::Value &name : list(spec, "ops")) {
      Operation *created = createOp(rewriter, op->getLoc(), asString(name), values, types,
                                    std::exchange(numRegions, 0));
      for (auto [from, to] : llvm::zip(op->getRegions(), created->getRegions()))
        rewriter.inlineRegionBefore(from, to, to.end());
      if (regions == "convert" && failed(convertRegions(created, rewriter)))
        return failure();
      if (regions == "remap" && failed(remapRegions(created, adaptor, rewriter)))
        return failure();
      values = created->getResults();
    }

    SmallVector<SmallVector<Value>> groups;
    size_t begin = 0;
    for (size_t end : ends)
      groups.emplace_back(values.begin() + std::exchange(begin, end), values.begin() + end);
    rewriter.replaceOpWithMultiple(op, std::move(groups));
    return finish(rewriter);
  }

  LogicalResult finish(ConversionPatternRewriter &rewriter) const {
    if (!flag(spec, "then_fail"))
      return success();
    if (!rewriter.getConfig().allowPatternRollback)
      giveUp("misuse", "a pattern failed after changing the IR, with rollback off");
    return failure();
  }

  LogicalResult update(Operation *op, ArrayRef<ValueRange> adaptor,
                       ConversionPatternRewriter &rewriter) const {
    if (oneOf(spec, "regions", {"convert", "keep"}) == "convert" &&
        (!canConvertRegions(op) || failed(convertRegions(op, rewriter))))
      return failure();
    createSideOp(op, rewriter);
    rewriter.modifyOpInPlace(op, [&] {
      op->setOperands(flatten(adaptor));
      if (flag(spec, "mark"))
        op->setAttr("marked", rewriter.getUnitAttr());
    });
    return success();
  }

  /// The ops that leave the op's one region, if that takes the op's operands and yields its results.
  static std::optional<SmallVector<Operation *>> exitsOf(Operation *op) {
    if (op->getNumRegions() != 1 || op->getRegion(0).empty() ||
        op->getRegion(0).getNumArguments() != op->getNumOperands())
      return std::nullopt;
    SmallVector<Operation *> exits;
    for (Block &block : op->getRegion(0)) {
      if (block.empty())
        return std::nullopt;
      if (block.back().getNumSuccessors() != 0)
        continue;
      if (block.back().getNumOperands() != op->getNumResults())
        return std::nullopt;
      exits.push_back(&block.back());
    }
    return exits;
  }

  LogicalResult inlineBody(Operation *op, ArrayRef<ValueRange> adaptor,
                           ConversionPatternRewriter &rewriter) const {
    auto exits = exitsOf(op);
    if (!exits || exits->empty() || !op->getRegion(0).hasOneBlock() ||
        failed(getOneToOneAdaptorOperands(adaptor)))
      return failure();
    Operation *exit = exits->front();
    bool remap = oneOf(spec, "results", {"remapped", "original"}) == "remapped";
    auto oneToOne = [&](Type type) { return bool(converter.convertType(type)); };
    if (remap && !(typeConverter && llvm::all_of(exit->getOperandTypes(), oneToOne)))
      return failure();

    createSideOp(op, rewriter);
    rewriter.inlineBlockBefore(exit->getBlock(), op, flatten(adaptor));
    SmallVector<Value> values;
    if (!remap)
      values = exit->getOperands();
    else if (failed(rewriter.getRemappedValues(exit->getOperands(), values)))
      giveUp("misuse", "a yielded value could not be remapped");
    rewriter.eraseOp(exit);
    rewriter.replaceOp(op, values);
    return finish(rewriter);
  }

  LogicalResult split(Operation *op, ConversionPatternRewriter &rewriter) const {
    auto exits = exitsOf(op);
    if (!exits || op->getParentOp()->hasTrait<OpTrait::SingleBlock>())
      return failure();

    createSideOp(op, rewriter);
    Block *head = op->getBlock();
    Block *tail = rewriter.splitBlock(head, op->getIterator());
    SmallVector<Location> locations(op->getNumResults(), op->getLoc());
    Block *join = rewriter.createBlock(tail, op->getResultTypes(), locations);
    rewriter.mergeBlocks(tail, join);
    rewriter.setInsertionPointToEnd(head);
    cf::BranchOp::create(rewriter, op->getLoc(), &op->getRegion(0).front(), op->getOperands());
    for (Operation *exit : *exits) {
      rewriter.setInsertionPoint(exit);
      cf::BranchOp::create(rewriter, op->getLoc(), join, exit->getOperands());
      rewriter.eraseOp(exit);
    }
    rewriter.inlineRegionBefore(op->getRegion(0), join);
    rewriter.replaceOp(op, join->getArguments());
    return finish(rewriter);
  }

  LogicalResult merge(Operation *op, ArrayRef<ValueRange> adaptor,
                      ConversionPatternRewriter &rewriter) const {
    if (op->getNumSuccessors() != 1 || failed(getOneToOneAdaptorOperands(adaptor)))
      return failure();
    Block *block = op->getBlock(), *next = op->getSuccessor(0);
    if (next == block || !next->hasOneUse() || next->getNumArguments() != adaptor.size())
      return failure();

    createSideOp(op, rewriter);
    SmallVector<Value> values = flatten(adaptor);
    rewriter.eraseOp(op);
    rewriter.mergeBlocks(next, block, values);
    return finish(rewriter);
  }

  const json::Object &spec;
  const TypeConverter &converter;
};

void addPattern(RewritePatternSet &patterns, const json::Object &spec,
                const TypeConverter &converter) {
  auto &added = patterns.getNativePatterns();
  size_t firstNew = added.size();
  int64_t benefit = *need(spec.getInteger("benefit"), "benefit");
  need(benefit >= 0 && benefit < 65535, "benefit");
  StringRef action = oneOf(spec, "action",
                           {"replace", "update", "erase", "forward", "fail", "inline", "split",
                            "merge", "stock_func", "stock_call", "stock_return", "stock_branch",
                            "stock_cf", "stock_scf"});
  if (action == "stock_func") {
    populateFunctionOpInterfaceTypeConversionPattern<func::FuncOp>(patterns, converter, benefit);
  } else if (action == "stock_call") {
    populateCallOpTypeConversionPattern(patterns, converter, benefit);
  } else if (action == "stock_return") {
    populateReturnOpTypeConversionPattern(patterns, converter, benefit);
  } else if (action == "stock_branch") {
    populateBranchOpInterfaceTypeConversionPattern(patterns, converter, nullptr, benefit);
  } else if (action == "stock_cf") {
    cf::populateCFStructuralTypeConversions(converter, patterns, benefit);
  } else if (action == "stock_scf") {
    scf::populateSCFStructuralTypeConversions(converter, patterns, benefit);
  } else {
    SmallVector<StringRef> generates = llvm::map_to_vector(list(spec, "generates"), asString);
    auto add = [&](auto root) {
      added.push_back(std::make_unique<DataPattern>(root, spec, converter, benefit, generates,
                                                    patterns.getContext()));
    };
    if (need(spec.get("root"), "root")->getAsNull())
      add(DataPattern::AnyOp());
    else
      add(text(spec, "root"));
  }
  for (auto &pattern : llvm::drop_begin(added, firstNew))
    pattern->setDebugName(text(spec, "name"));
}

/// Records attempts in the order in which they start.
struct AttemptLog : RewriterBase::Listener {
  void notifyPatternBegin(const Pattern &pattern, Operation *op) override {
    open.push_back({&pattern, attempts.size()});
    attempts.push_back(json::Array{pattern.getDebugName().str(),
                                   op->getName().getStringRef().str(), idOf(op->getLoc()), nullptr});
  }

  // A pattern that matched but whose output could not be legalized ends twice
  // in a row. The cycle guard keeps a pattern from being open twice, so an end
  // that does not belong to the innermost open attempt is that second one.
  void notifyPatternEnd(const Pattern &pattern, LogicalResult status) override {
    bool second = open.empty() || open.back().first != &pattern;
    if (!second)
      lastEnded = open.pop_back_val().second;
    attempts[lastEnded].getAsArray()->back() =
        second ? "rolled_back" : succeeded(status) ? "applied" : "no_match";
  }

  json::Array attempts;
  SmallVector<std::pair<const Pattern *, size_t>> open;
  size_t lastEnded = 0;
};

//===--- Running a case ---------------------------------------------------===//

/// Scatters the next allocations, and so reorders MLIR's pointer-keyed tables.
void shuffleHeap() {
  static std::mt19937 random;
  std::vector<void *> chunks(512);
  for (void *&chunk : chunks)
    chunk = malloc(32 + random() % 320);
  std::shuffle(chunks.begin(), chunks.end(), random);
  for (void *chunk : llvm::drop_begin(chunks, chunks.size() / 2))
    free(chunk);
}

json::Object describe(Diagnostic &diagnostic) {
  static const char *severities[] = {"note", "warning", "error", "remark"};
  json::Object result{{"severity", severities[int(diagnostic.getSeverity())]},
                      {"message", diagnostic.str()},
                      {"op", idOf(diagnostic.getLocation())}};
  json::Array notes;
  for (Diagnostic &note : diagnostic.getNotes())
    notes.push_back(note.str());
  result["notes"] = std::move(notes);
  return result;
}

json::Object runOnce(const json::Object &spec, bool listen) {
  shuffleHeap();
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  context.loadDialect<func::FuncDialect, cf::ControlFlowDialect, scf::SCFDialect>();
  json::Array diagnostics;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &d) { diagnostics.push_back(describe(d)); });
  auto lastMessage = [&] { return text(asObject(diagnostics.back()), "message").str(); };

  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text(spec, "ir"), &context);
  if (!module)
    giveUp("bad_case", lastMessage());
  std::vector<Operation *> ops = numberOps(*module);

  TypeConverter converter;
  setUpConverter(converter, child(spec, "converter"), context);
  ConversionTarget target(context);
  setUpTarget(target, list(spec, "target"), converter, context);
  RewritePatternSet patternSet(&context);
  for (const json::Value &pattern : list(spec, "patterns"))
    addPattern(patternSet, asObject(pattern), converter);
  FrozenRewritePatternSet patterns(std::move(patternSet));

  StringRef mode = oneOf(spec, "mode", {"partial", "full", "analysis"});
  const json::Object &options = child(spec, "config");
  StringRef folding = oneOf(options, "folding", {"never", "before", "after"});
  AttemptLog log;
  DenseSet<Operation *> unlegalized, legalizable;
  ConversionConfig config;
  config.buildMaterializations = flag(options, "build_materializations");
  config.allowPatternRollback = flag(options, "allow_pattern_rollback");
  config.foldingMode = folding == "never"    ? DialectConversionFoldingMode::Never
                       : folding == "before" ? DialectConversionFoldingMode::BeforePatterns
                                             : DialectConversionFoldingMode::AfterPatterns;
  config.attachDebugMaterializationKind =
      options.getBoolean("attach_debug_materialization_kind").value_or(false);
  config.listener = listen ? &log : nullptr;
  config.unlegalizedOps = mode == "partial" ? &unlegalized : nullptr;
  config.legalizableOps = mode == "analysis" ? &legalizable : nullptr;

  shuffleHeap();
  Operation *root = *module;
  LogicalResult status = mode == "partial" ? applyPartialConversion(root, target, patterns, config)
                         : mode == "full"  ? applyFullConversion(root, target, patterns, config)
                                           : applyAnalysisConversion(root, target, patterns, config);

  auto ids = [&](const DenseSet<Operation *> &set) {
    json::Array found;
    for (auto [id, op] : llvm::enumerate(ops))
      if (set.contains(op))
        found.push_back(id);
    return found;
  };
  std::string ir;
  llvm::raw_string_ostream stream(ir);
  module->print(stream, OpPrintingFlags().printGenericOpForm());
  json::Object result{{"status", "ok"},
                      {"success", succeeded(status)},
                      {"ir", ir},
                      {"diagnostics", json::Array(diagnostics)},
                      {"attempts", std::move(log.attempts)},
                      {"unlegalized", ids(unlegalized)},
                      {"legalizable", ids(legalizable)}};
  if (failed(verify(*module)))
    return undefined("invalid_output", lastMessage(), std::move(result));
  return result;
}

std::optional<std::string> materializationError(const json::Object &result) {
  for (const json::Value &diagnostic : list(result, "diagnostics"))
    if (StringRef message = text(asObject(diagnostic), "message"); message.contains("unresolved"))
      return message.str();
  return std::nullopt;
}

/// What must be the same in every run of a case. After a failed materialization
/// that leaves out which cast was blamed and which ones were built before it.
std::string fingerprint(json::Object result) {
  result.erase("attempts");
  if (materializationError(result)) {
    result.erase("diagnostics");
    std::string ir = text(result, "ir").str();
    for (size_t at; (at = ir.find("\"m.")) != ir.npos;)
      ir.replace(at + 1, ir.find('"', at + 1) - at - 1, "builtin.unrealized_conversion_cast");
    for (size_t at; (at = ir.find(" {__kind__")) != ir.npos;)
      ir.erase(at, ir.find('}', at) + 1 - at);
    result["ir"] = ir;
  }
  return serialize(std::move(result));
}

/// Parts of the driver iterate in pointer order, so a case runs many times on
/// shuffled heaps. Every fourth run has no listener, to show that listening
/// changes nothing.
json::Object runCase(const json::Object &spec, int runs) {
  json::Object first = runOnce(spec, /*listen=*/true);
  if (text(first, "status") != "ok")
    return first;
  std::string expected = fingerprint(first);
  std::set<std::string> errors;
  if (std::optional<std::string> error = materializationError(first))
    errors.insert(*error);
  // The more casts can be blamed, the more runs it takes to see them all.
  for (int run = 1; runs > 1 && run < runs * (1 + 2 * int(errors.size())); ++run) {
    bool listen = run % 4 != 3;
    json::Object again = runOnce(spec, listen);
    if (fingerprint(again) != expected || (listen && again["attempts"] != first["attempts"]))
      return undefined("unstable", "two runs of this case differ", std::move(first));
    if (std::optional<std::string> error = materializationError(again))
      errors.insert(*error);
  }
  if (!errors.empty())
    first["error_any_of"] = json::Array(errors);
  return first;
}

} // namespace

int main(int argc, char **argv) {
  int runs = argc > 1 ? atoi(argv[1]) : 24;
  if (runs < 1 || argc > 2) {
    std::cerr << "usage: oracle [RUNS] < cases.jsonl > results.jsonl\n";
    return 2;
  }
  for (std::string line; std::getline(std::cin, line);) {
    if (StringRef(line).trim().empty())
      continue;
    llvm::Expected<json::Value> parsed = json::parse(line);
    const json::Object *spec = parsed ? parsed->getAsObject() : nullptr;
    echoed = json::Object{{"id", nullptr}};
    for (StringRef key : {"id", "features"})
      if (spec && spec->get(key))
        echoed[key] = *spec->get(key);
    if (!spec) {
      emit(undefined("bad_case", parsed ? "not an object" : toString(parsed.takeError())));
      continue;
    }
    pid_t worker = fork();
    if (worker == 0) {
      alarm(60);
      llvm::install_fatal_error_handler([](void *, const char *why, bool) { giveUp("fatal", why); });
      emit(runCase(*spec, runs));
      _exit(0);
    }
    int status = 0;
    if (worker < 0 || waitpid(worker, &status, 0) < 0) {
      perror("oracle");
      return 1;
    }
    if (status != 0)
      emit(undefined("crash", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit status"));
  }
}
