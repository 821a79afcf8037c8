//===- sweep-run.cpp - Compile, run, check and time -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Benchmark.h"
#include "Check.h"
#include "OutputFiles.h"
#include "Print.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace sweep::harness;
namespace cl = llvm::cl;
using llvm::outs;

namespace {
struct Options {
  cl::OptionCategory category{"sweep-run options"};
  cl::cat own{category};

  cl::opt<std::string> file{cl::Positional, own,
                            cl::desc("<MLIR file or compiled library>")};
  cl::opt<std::string> entry{
      "entry", own, cl::value_desc("name"),
      cl::desc("The function to run, if there are several")};
  cl::opt<bool> allEntries{"all-entries", own,
                           cl::desc("Run every function, on random inputs")};
  cl::opt<std::string> batch{
      "batch", own, cl::value_desc("file"),
      cl::desc(
          "Run once for each line of this file, with its arguments added")};
  cl::opt<std::string> device{
      "device", own, cl::value_desc("name"),
      cl::desc("Where to run (default: the best that fits)")};
  cl::opt<bool> listDevices{
      "list-devices", own,
      cl::desc("List the devices, and why others are unavailable")};

  cl::list<std::string> inputs{
      "input", own, cl::value_desc("source"),
      cl::desc(
          "The next argument: a .npy file, or a literal such as -1.5,\n"
          "[[1,2],[3,4]], 2x65 (random), 2x65=0.5, 2x65=1.. or 128=0,98:1")};
  cl::list<std::string> layouts{
      "layout", own, cl::value_desc("N=offset:s0,s1,..."),
      cl::desc("The offset and strides of argument N, in elements")};
  cl::opt<uint64_t> seed{"seed", own, cl::init(RandomOptions().seed),
                         cl::desc("The seed of random inputs")};
  cl::opt<std::string> range{"range", own, cl::value_desc("low:high"),
                             cl::desc("The half-open range of random inputs")};
  cl::list<std::string> outputs{
      "output", own, cl::value_desc("file"),
      cl::desc("The .npy file for the next output (default: print it)")};

  cl::opt<bool> check{"check", own,
                      cl::desc("Compare with the serial reference")};
  cl::opt<bool> bench{"bench", own,
                      cl::desc("Time the call, and end with a line of JSON")};

  cl::opt<std::string> target{
      "target", own, cl::value_desc("target"),
      cl::desc("What to compile for (default: the device's target)")};
  cl::opt<std::string> scheduleFor{
      "schedule-for", own, cl::value_desc("target"),
      cl::desc("Compile with another target's schedules")};
  cl::list<std::string> tuning{"tuning", own, cl::value_desc("name=value,..."),
                               cl::desc("Compile with these tunings")};
  cl::list<std::string> disabledPasses{"disable-pass", own,
                                       cl::value_desc("name"),
                                       cl::desc("Compile without this pass")};
  cl::opt<bool> strict{
      "strict", own, cl::desc("Refuse a linalg body that cannot be regrouped")};
};
} // namespace

static void listDevices() {
  size_t count = 0;
  const sweep_device_info *devices = sweep_list_devices(&count);
  for (const sweep_device_info &device : ArrayRef(devices, count))
    outs() << llvm::formatv("{0,-10} {1,-12} {2}\n", device.name,
                            device.target ? device.target : "unavailable",
                            device.description);
}

/// Sets `context` too, if the target had to come from the device.
static Expected<Library> getLibrary(const Options &options,
                                    std::optional<Context> &context) {
  Expected<bool> compiled = Library::isCompiled(options.file);
  if (!compiled)
    return compiled.takeError();
  if (*compiled && (!options.target.empty() || !options.scheduleFor.empty() ||
                    !options.tuning.empty() ||
                    !options.disabledPasses.empty() || options.strict))
    return makeError("'{0}' is already compiled, so --target, --schedule-for, "
                     "--tuning, --disable-pass and --strict do not apply",
                     options.file.getValue());

  if (!options.device.empty() || (!*compiled && options.target.empty()))
    if (Error error = Context::open(options.device).moveInto(context))
      return error;
  if (*compiled)
    return Library::load(options.file);
  return Library::compile(
      options.file,
      {.target = options.target.empty() ? context->getInfo().target
                                        : options.target.getValue(),
       .entry = options.entry,
       .scheduleFor = options.scheduleFor,
       .tuning = ArrayRef<std::string>(options.tuning).vec(),
       .disabledPasses = ArrayRef<std::string>(options.disabledPasses).vec(),
       .strict = options.strict,
       .withReference = options.check});
}

static Expected<std::vector<Input>> getInputs(const Options &options,
                                              Entry entry) {
  RandomOptions random{options.seed, std::nullopt};
  if (!options.range.empty())
    if (Error error = Range::parse(options.range).moveInto(random.range))
      return withSubject("--range", std::move(error));
  return makeInputs(entry, options.inputs, random, options.layouts);
}

/// Calls the entry point once, then prints and checks its outputs as asked.
static Expected<std::vector<HostArray>> runOnce(const Options &options,
                                                Entry entry,
                                                const Context &context,
                                                ArrayRef<Input> inputs) {
  Expected<Invocation> invocation = Invocation::create(entry, context, inputs);
  if (!invocation)
    return invocation.takeError();
  Expected<std::vector<HostArray>> outputs = invocation->run();
  if (!outputs)
    return outputs;

  if (options.outputs.empty()) {
    for (auto [position, output] :
         llvm::zip_equal(entry.getOutputs(), *outputs)) {
      outs() << entry.getParamName(position) << ": ";
      printArray(output, outs());
      outs() << '\n';
    }
  }
  if (options.check) {
    Expected<size_t> count = check(*invocation, *outputs);
    if (!count)
      return count.takeError();
    outs() << "check: passed (" << *count << " values)\n";
  }
  return outputs;
}

static Error runBenchmark(Entry entry, const Context &context,
                          ArrayRef<Input> inputs) {
  Expected<Rotation> rotation = Rotation::create(entry, context, inputs);
  if (!rotation)
    return rotation.takeError();
  Expected<Rotation::Call> call = rotation->bind(entry);
  if (!call)
    return call.takeError();
  Expected<Benchmark> benchmark = Benchmark::create(*rotation, *call);
  if (!benchmark)
    return benchmark.takeError();
  if (Error error = measure(*benchmark))
    return error;

  double microseconds = benchmark->getMedianMicroseconds();
  llvm::json::OStream json(outs());
  auto addRounded = [&](StringRef key, double value) {
    json.attributeBegin(key);
    json.rawValue([&](raw_ostream &os) { os << llvm::format("%.6g", value); });
    json.attributeEnd();
  };
  json.object([&] {
    json.attribute("entry", llvm::json::fixUTF8(entry.getName()));
    json.attribute("device", context.getInfo().name);
    addRounded("median_us", microseconds);
    addRounded("gb_per_s", microseconds > 0 ? rotation->getBytesPerCall() /
                                                  microseconds / 1e3
                                            : 0);
  });
  outs() << '\n';
  return Error::success();
}

static Error runEntry(const Options &options, Entry entry,
                      const Context &context) {
  SmallVector<std::string> names;
  for (size_t position : entry.getOutputs())
    names.push_back(entry.getParamName(position));
  if (!options.outputs.empty() && options.outputs.size() != names.size())
    return makeError("'{0}' needs one --output for each of ({1}), but got {2}",
                     entry.getName(), llvm::join(names, ", "),
                     options.outputs.size());
  if (options.check)
    if (Error error = requireReference(entry))
      return error;

  Expected<std::vector<Input>> inputs = getInputs(options, entry);
  if (!inputs)
    return inputs.takeError();
  Expected<std::vector<HostArray>> outputs =
      runOnce(options, entry, context, *inputs);
  if (!outputs)
    return outputs.takeError();
  if (options.bench)
    if (Error error = runBenchmark(entry, context, *inputs))
      return error;
  if (options.outputs.empty())
    return Error::success();
  return writeOutputFiles(options.outputs, *outputs);
}

static Error run(const Options &options) {
  if (options.listDevices) {
    listDevices();
    return Error::success();
  }
  if (options.file.empty())
    return makeError("name an MLIR file or a compiled library; see --help");
  if (options.allEntries &&
      !(options.entry.empty() && options.inputs.empty() &&
        options.outputs.empty() && options.layouts.empty()))
    return makeError(
        "--all-entries takes no --entry, --input, --output or --layout");

  std::optional<Context> context;
  Expected<Library> library = getLibrary(options, context);
  if (!library)
    return library.takeError();
  if (!context)
    if (Error error =
            Context::openForTarget(library->getTarget()).moveInto(context))
      return error;

  if (!options.allEntries || library->getEntries().empty()) {
    Expected<Entry> entry = library->findEntry(options.entry);
    return entry ? runEntry(options, *entry, *context) : entry.takeError();
  }
  Error failures = Error::success();
  for (Entry entry : library->getEntries()) {
    // Flushed, so that it names the culprit if a kernel crashes.
    (outs() << "entry " << entry.getName() << '\n').flush();
    failures = joinErrors(
        std::move(failures),
        withSubject(entry.getName(), runEntry(options, entry, *context)));
  }
  return failures;
}

/// Parses the command line again for each line, which changes `options`.
static Error runBatch(const Options &options, ArrayRef<char *> common) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(options.batch);
  if (!file)
    return llvm::createFileError(options.batch, file.getError());
  // Each run has a fresh context. This one spares the driver from starting up
  // again in between.
  Expected<Context> held = Context::open(options.device);
  if (!held)
    return held.takeError();

  Error failures = Error::success();
  for (StringRef line : splitBatch((*file)->getBuffer())) {
    (outs() << "run " << line << '\n').flush();
    Error error = parseBatchLine(common, line);
    failures =
        joinErrors(std::move(failures),
                   withSubject(line, error ? std::move(error) : run(options)));
  }
  return failures;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("sweep-run crashed; please report this to Sweep.\n");
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "Runs a function on a device\n");

  return reportErrors("sweep-run",
                      options.batch.empty()
                          ? run(options)
                          : runBatch(options, ArrayRef(argv, argc)));
}
