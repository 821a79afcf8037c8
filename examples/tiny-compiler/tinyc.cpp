//===- tinyc.cpp - A compiler that leaves its scans to Sweep --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   tinyc cumsum.mlir --emit sweep
//   tinyc cumsum.mlir --emit gpu --target cuda:sm_90
//   tinyc cumsum.mlir --emit lib -o cumsum.so
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/FoldBuilder.h"
#include "sweep/Library/Compiler.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include "tiny-dialect-decls.inc"
#define GET_OP_CLASSES
#include "tiny-op-decls.inc"

#include "tiny-dialect-defs.inc"
#define GET_OP_CLASSES
#include "tiny-op-defs.inc"

using namespace mlir;
namespace cl = llvm::cl;

void tiny::TinyDialect::initialize() { addOperations<CumsumOp>(); }

enum class Stage { Sweep, Gpu, Library };

static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<MLIR file>"));
static cl::opt<std::string> outputPath("o", cl::init("-"),
                                       cl::desc("The output"));
static cl::opt<std::string> target("target", cl::init("host"),
                                   cl::desc("Such as cuda:sm_90"));
static cl::opt<Stage>
    stage("emit", cl::Required, cl::desc("Where to stop"),
          cl::values(clEnumValN(Stage::Sweep, "sweep", "At sweep.scan"),
                     clEnumValN(Stage::Gpu, "gpu", "At upstream dialects"),
                     clEnumValN(Stage::Library, "lib", "At a shared library")));

static const llvm::ExitOnError check("tinyc: error: ");

static LogicalResult lowerCumsum(tiny::CumsumOp op, PatternRewriter &rewriter) {
  sweep::FoldParts parts;
  parts.inputs = {op.getInput()};
  // On tensors, an output only gives the result its shape.
  parts.outputs = {op.getInput()};
  parts.combine = [](OpBuilder &builder, Location loc, ValueRange sides) {
    return SmallVector<Value>{
        arith::AddFOp::create(builder, loc, sides[0], sides[1])};
  };
  rewriter.replaceOp(op, sweep::buildScan(rewriter, op.getLoc(), parts,
                                          op.getAxisAttr().getInt()));
  return success();
}

static FailureOr<std::string> compile(ModuleOp module) {
  MLIRContext *context = module.getContext();
  context->loadDialect<sweep::SweepDialect>();
  RewritePatternSet patterns(context);
  patterns.add(lowerCumsum);
  walkAndApplyPatterns(module, std::move(patterns));
  // Sweep's verifier refuses an axis that is out of range.
  if (failed(verify(module)))
    return failure();

  sweep::PipelineOptions options{.target = target};
  if (stage == Stage::Library)
    return sweep::compile(
        module, {.pipeline = options, .libraryDir = SWEEP_LIBRARY_DIR});

  if (stage == Stage::Gpu) {
    PassManager pm(context);
    check(sweep::addPipeline(pm, options));
    // Your own back end's passes would follow here.
    if (failed(pm.run(module)))
      return failure();
  }
  std::string text;
  llvm::raw_string_ostream(text) << module << '\n';
  return text;
}

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv, "Compiles tiny.cumsum\n");

  DialectRegistry registry;
  registry.insert<tiny::TinyDialect>();
  sweep::registerCompiler(registry);
  MLIRContext context(registry);

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = parseSourceFile<ModuleOp>(inputPath, sources, &context);
  if (!module)
    return 1;
  FailureOr<std::string> bytes = compile(*module);
  if (failed(bytes))
    return 1;
  check(llvm::writeToOutput(outputPath, [&](raw_ostream &os) {
    os << *bytes;
    return llvm::Error::success();
  }));
  return 0;
}
