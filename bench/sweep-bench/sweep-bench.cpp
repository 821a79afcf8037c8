//===- sweep-bench.cpp - Times libraries side by side ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Measures one row of a table: checks each library on the same inputs, times
// them and the floor interleaved, and prints a JSON object.
//
// With --turns, another process times its own contenders in between:
//   1. It writes each input's bytes, in row-major order.
//   2. It reads the line "ready", then the bytes of the first library's outputs
//      as the reference gives them.
//   3. For each turn it writes a line, and reads the JSON of all turns so far.
//      An empty line ends the row.
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Check.h"
#include "Floor.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <iostream>

using namespace sweep::bench;
namespace cl = llvm::cl;

namespace {
struct Options {
  cl::OptionCategory category{"sweep-bench options"};
  cl::cat own{category};

  cl::list<std::string> libraries{
      cl::Positional, own, cl::desc("<libraries compiled --with-reference>")};
  cl::opt<std::string> device{"device", own, cl::value_desc("name"),
                              cl::desc("Where to run (default: the best)")};
  cl::list<std::string> inputs{
      "input", own, cl::value_desc("source"),
      cl::desc("The first library's next argument, as for sweep-run.\nThe "
               "other libraries may take only the first few")};
  cl::list<std::string> layouts{
      "layout", own, cl::value_desc("N=offset:s0,s1,..."),
      cl::desc("The offset and strides of argument N, in elements")};
  cl::opt<bool> noCheck{"no-check", own,
                        cl::desc("Time the libraries without checking them")};
  cl::opt<bool> batch{
      "batch", own,
      cl::desc("Measure a row for each line of arguments on standard input")};
  cl::opt<bool> turns{
      "turns", own,
      cl::desc("Take the inputs' values from standard input, and measure when "
               "asked")};
  cl::opt<std::string> plainKernels{
      "plain-kernels", own, cl::value_desc("file"),
      cl::desc("A cubin or SPIR-V of the device's plain kernels")};
  cl::opt<bool> hostTime{
      "host-time", own,
      cl::desc(
          "Time only the caller's side, with an empty launch as the floor")};
  cl::opt<double> seconds{
      "seconds", own, cl::init(0.3),
      cl::desc("How long to time each library and plain kernel")};
  cl::opt<unsigned> maxCopies{
      "max-copies", own, cl::init(8192),
      cl::desc("The most copies of the tensors to rotate over")};
};

/// Everything that is timed together. Its benchmarks point into it.
class Row {
public:
  Row(const Options &options, Context context)
      : options(options), context(std::move(context)) {}
  Row(const Row &) = delete;

  Error run();

private:
  Error readInputs() const;
  Error checkLibraries();
  Error addLibrary(Entry entry);
  Error addFloor();
  Error add(Rotation &copies, Benchmark::Call call);
  Error takeTurns();
  void print() const;

  const Options &options;
  Context context;
  std::vector<Entry> entries;
  std::vector<Input> inputs;
  std::vector<HostArray> expected;
  std::optional<Rotation> rotation, hostRotation;
  std::optional<PlainKernels> kernels;
  std::optional<Floor> floor;
  /// The libraries, then the plain kernels.
  std::vector<Benchmark> benchmarks;
  SmallVector<StringRef> kernelNames;
};
} // namespace

Error Row::readInputs() const {
  for (const Input &input : inputs)
    if (!std::cin.read(input.array.data(), input.array.getBytes()))
      return makeError("standard input ended within an input's values");
  return Error::success();
}

Error Row::checkLibraries() {
  // Neighbours with one name are builds of one function, so share a reference.
  StringRef referenceName;
  ReferenceRuns runs;
  for (auto [path, entry] : llvm::zip_equal(options.libraries, entries)) {
    Expected<Invocation> call = rotation->getCopies().front().shareWith(entry);
    if (!call)
      return call.takeError();
    if (std::exchange(referenceName, entry.getName()) != entry.getName()) {
      runs.clear();
      if (Error error = runReference(entry, call->getInputs()).moveInto(runs))
        return error;
    }
    if (options.turns && expected.empty())
      for (const std::vector<HostArray> &history : runs)
        expected.push_back(history.front());
    if (Error error = call->resetOutputs())
      return error;
    Expected<std::vector<HostArray>> outputs = call->run();
    if (Error error = outputs ? check(*call, *outputs, runs).takeError()
                              : outputs.takeError())
      return withSubject(path, std::move(error));
  }
  return Error::success();
}

Error Row::add(Rotation &copies, Benchmark::Call call) {
  Expected<Benchmark> benchmark = Benchmark::create(
      copies, std::move(call),
      options.hostTime ? Benchmark::Timer::Host : Benchmark::Timer::Device);
  if (!benchmark)
    return benchmark.takeError();
  benchmarks.push_back(std::move(*benchmark));
  return Error::success();
}

Error Row::addLibrary(Entry entry) {
  Expected<Rotation::Call> call = rotation->bind(entry);
  return call ? add(*rotation, std::move(*call)) : call.takeError();
}

Error Row::addFloor() {
  // A CPU's floor is native code, even if the libraries go through OpenCL.
  if (!options.hostTime && StringRef(context.getInfo().target) == "opencl:cpu")
    if (Error error = Rotation::create(entries.front(), Context::getHost(),
                                       inputs, options.maxCopies)
                          .moveInto(hostRotation))
      return error;
  Rotation &copies = hostRotation ? *hostRotation : *rotation;
  if (Error error =
          PlainKernels::load(copies.getContext(), options.plainKernels)
              .moveInto(kernels))
    return error;
  if (options.hostTime) {
    kernelNames.push_back("empty");
    return add(copies, [this](size_t) { return kernels->launchEmpty(); });
  }

  if (Error error = Floor::create(*kernels, copies).moveInto(floor))
    return error;
  for (uint32_t kernel : floor->getCandidates()) {
    kernelNames.push_back(kernels->getName(kernel));
    if (Error error = floor->check(kernel))
      return error;
    if (Error error = add(copies, floor->getCall(kernel)))
      return error;
  }
  return Error::success();
}

Error Row::takeTurns() {
  llvm::outs() << "ready\n";
  for (const HostArray &array : std::exchange(expected, {}))
    llvm::outs().write(array.data(), array.getBytes());
  llvm::outs().flush();
  for (std::string line; std::getline(std::cin, line) && !line.empty();) {
    if (Error error = measure(benchmarks, options.seconds, /*minRounds=*/1))
      return error;
    print();
  }
  return Error::success();
}

void Row::print() const {
  size_t bytes = rotation->getBytesPerCall();
  // At a plain kernel's bandwidth, all the bytes of the call take this much
  // longer.
  double scale =
      floor ? static_cast<double>(bytes) / floor->getBytesMoved() : 1;
  ArrayRef<Benchmark> all = benchmarks;
  llvm::json::Array libraries;
  for (const Benchmark &benchmark : all.take_front(entries.size()))
    libraries.push_back(benchmark.getMedianMicroseconds());
  llvm::json::Object floors;
  for (auto [name, benchmark] :
       llvm::zip_equal(kernelNames, all.drop_front(entries.size())))
    floors[name] = benchmark.getMedianMicroseconds() * scale;
  llvm::outs() << llvm::json::Value(
                      llvm::json::Object{{"bytes", bytes},
                                         {"libraries_us", std::move(libraries)},
                                         {"floors_us", std::move(floors)}})
               << '\n';
  llvm::outs().flush();
}

Error Row::run() {
  for (const std::string &path : options.libraries) {
    Expected<Library> library = Library::load(path);
    Expected<Entry> entry =
        library ? library->findEntry("") : library.takeError();
    if (!entry)
      return entry.takeError();
    entries.push_back(*entry);
  }
  if (Error error =
          makeInputs(entries.front(), options.inputs, {}, options.layouts)
              .moveInto(inputs))
    return error;
  if (options.turns)
    if (Error error = readInputs())
      return error;
  if (Error error =
          Rotation::create(entries.front(), context, inputs, options.maxCopies)
              .moveInto(rotation))
    return error;
  if (!options.noCheck)
    if (Error error = checkLibraries())
      return error;

  for (Entry entry : entries)
    if (Error error = addLibrary(entry))
      return error;
  if (Error error = addFloor())
    return error;
  if (options.turns)
    return takeTurns();
  if (Error error = measure(benchmarks, options.seconds))
    return error;
  print();
  return Error::success();
}

static Error run(const Options &options) {
  if (options.maxCopies == 0)
    return makeError("--max-copies must be at least 1");
  if (options.libraries.empty())
    return makeError("name one library or more; see --help");
  if (options.noCheck && options.turns)
    return makeError("--turns needs the reference, which --no-check skips");
  Expected<Context> context = Context::open(options.device);
  return context ? Row(options, *context).run() : context.takeError();
}

/// Stops at the first row that fails.
static Error runBatch(const Options &options, ArrayRef<char *> common) {
  // Spares the driver from starting up again for each row.
  Expected<Context> held = Context::open(options.device);
  if (!held)
    return held.takeError();
  for (std::string line; std::getline(std::cin, line);) {
    if (Error error = parseBatchLine(common, line))
      return error;
    if (Error error = run(options))
      return error;
  }
  return Error::success();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("sweep-bench crashed; please report this to Sweep.\n");
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "Times libraries side by side\n");
  return reportErrors("sweep-bench",
                      options.batch ? runBatch(options, ArrayRef(argv, argc))
                                    : run(options));
}
