//===- FoldSyntax.cpp - Parsing and printing reduce and scan --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/Sweep.h"

using namespace mlir;
using namespace sweep;

namespace {
/// `(%a, %b : t, u)`
struct OperandGroup {
  ParseResult parse(OpAsmParser &parser) {
    loc = parser.getCurrentLocation();
    return failure(parser.parseLParen() || parser.parseOperandList(operands) ||
                   parser.parseColonTypeList(types) || parser.parseRParen());
  }

  SMLoc loc;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Type> types;
};
} // namespace

constexpr StringLiteral kRegionNames[] = {"map", "combine", "finalize"};
constexpr StringLiteral kFlags[] = {"commutative", "serial", "exclusive",
                                    "reverse"};

static ParseResult parseClauses(OpAsmParser &parser, OperationState &state,
                                bool isScan, OperandGroup &init,
                                OperandGroup &neutral) {
  SmallVector<StringRef> seen;
  while (true) {
    SMLoc loc = parser.getCurrentLocation();
    StringRef clause;
    if (parser.parseOptionalKeyword(
            &clause, {"init", "neutral", "indexing_maps", "segments",
                      "commutative", "serial", "exclusive", "reverse"}))
      return success();
    if (llvm::is_contained(seen, clause))
      return parser.emitError(loc) << "has '" << clause << "' twice";
    seen.push_back(clause);

    if (clause == "segments")
      return parser.emitError(loc) << "does not support 'segments' yet";
    if (clause == "init" || clause == "neutral") {
      if ((clause == "init" ? init : neutral).parse(parser))
        return failure();
    } else if (clause == "indexing_maps") {
      ArrayAttr maps;
      if (parser.parseEqual() ||
          parser.parseAttribute(maps, clause, state.attributes))
        return failure();
    } else if (clause == "commutative" || isScan != (clause == "serial")) {
      state.addAttribute(clause, parser.getBuilder().getUnitAttr());
    } else {
      return parser.emitError(loc)
             << "cannot be '" << clause << "'; only "
             << (isScan ? "sweep.reduce" : "sweep.scan") << " can";
    }
  }
}

static ParseResult parseRegions(OpAsmParser &parser, OperationState &state) {
  for (StringRef name : kRegionNames) {
    Region *region = state.addRegion();
    if (name == "combine") {
      if (parser.parseKeyword(name))
        return failure();
    } else if (parser.parseOptionalKeyword(name)) {
      continue;
    }
    SmallVector<OpAsmParser::Argument> arguments;
    if (parser.parseArgumentList(arguments, OpAsmParser::Delimiter::Paren,
                                 /*allowType=*/true) ||
        parser.parseRegion(*region, arguments))
      return failure();
  }
  return success();
}

static ParseResult parseFold(OpAsmParser &parser, OperationState &state,
                             bool isScan) {
  Builder &builder = parser.getBuilder();
  OperandGroup inputs, outputs, init, neutral;
  StringRef dimsName = isScan ? "dim" : "dims";
  if ((succeeded(parser.parseOptionalKeyword("ins")) && inputs.parse(parser)) ||
      parser.parseKeyword("outs") || outputs.parse(parser) ||
      parser.parseKeyword(dimsName) || parser.parseEqual())
    return failure();

  Attribute dims;
  if (!isScan)
    dims = DenseI64ArrayAttr::parse(parser, Type());
  else if (int64_t dim = 0; succeeded(parser.parseInteger(dim)))
    dims = builder.getI64IntegerAttr(dim);
  if (!dims)
    return failure();
  state.addAttribute(dimsName, dims);

  if (parseClauses(parser, state, isScan, init, neutral) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parseRegions(parser, state))
    return failure();

  SmallVector<int32_t> sizes;
  for (OperandGroup *group : {&inputs, &outputs, &init, &neutral}) {
    if (parser.resolveOperands(group->operands, group->types, group->loc,
                               state.operands))
      return failure();
    sizes.push_back(group->operands.size());
  }
  state.addAttribute(ReduceOp::getOperandSegmentSizeAttr(),
                     builder.getDenseI32ArrayAttr(sizes));
  llvm::copy_if(outputs.types, std::back_inserter(state.types),
                llvm::IsaPred<RankedTensorType>);
  return success();
}

static void printFold(OpAsmPrinter &printer, FoldOpInterface op) {
  auto printGroup = [&](StringRef name, OperandRange group) {
    if (!group.empty())
      printer << ' ' << name << '(' << group << " : " << group.getTypes()
              << ')';
  };
  printGroup("ins", op.getInputs());
  printGroup("outs", op.getOutputs());
  printer << (op.isScan() ? " dim = " : " dims = [");
  llvm::interleaveComma(op.getFoldedDims(), printer);
  printer << (op.isScan() ? "" : "]");
  printGroup("init", op.getInit());
  printGroup("neutral", op.getNeutral());
  if (ArrayAttr maps = op.getIndexingMapsAttr())
    printer << " indexing_maps = " << maps;
  for (StringRef flag : kFlags)
    if (op->getInherentAttr(flag).value_or(nullptr))
      printer << ' ' << flag;
  printer.printOptionalAttrDictWithKeyword(
      op->getDiscardableAttrDictionary().getValue());

  printer.increaseIndent();
  for (auto [name, region] : llvm::zip_equal(kRegionNames, op->getRegions())) {
    if (region.empty())
      continue;
    printer.printNewline();
    printer << name << " (";
    llvm::interleaveComma(region.getArguments(), printer, [&](auto argument) {
      printer.printRegionArgument(argument);
    });
    printer << ") ";
    printer.printRegion(region, /*printEntryBlockArgs=*/false);
  }
  printer.decreaseIndent();
}

ParseResult ReduceOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseFold(parser, result, /*isScan=*/false);
}

ParseResult ScanOp::parse(OpAsmParser &parser, OperationState &result) {
  return parseFold(parser, result, /*isScan=*/true);
}

void ReduceOp::print(OpAsmPrinter &p) { printFold(p, *this); }

void ScanOp::print(OpAsmPrinter &p) { printFold(p, *this); }
