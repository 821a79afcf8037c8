"""Sweep's lit suite. README.md, beside this file, says how to run and extend it."""

# lit defines `config` and `lit_config`.
# ruff: noqa: F821

import atexit
import importlib
import os
import shutil
import sys
import tempfile

config.name = "Sweep"
config.suffixes = [".mlir", ".ll", ".test", ".py"]
config.excludes = ["Inputs", "lit.cfg.py"]
# Lets a DEFINE hold an %if.
config.recursiveExpansionLimit = 3
config.test_source_root = os.path.dirname(__file__)

config.environment["PATH"] = os.pathsep.join(
    [config.sweep_bin, config.llvm_bin, config.environment["PATH"]]
)
inputs = os.path.join(config.test_source_root, "Inputs")
config.environment["PYTHONPATH"] = inputs
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Tests share the cores, and a waiting thread that spins takes one from another.
config.environment["OMP_WAIT_POLICY"] = "passive"
for name in ["CUDA_PATH", "CUDA_VISIBLE_DEVICES", "POCL_CACHE_DIR", "XDG_CACHE_HOME"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

# Intel's runtime ignores its own thread limits, but can be held to one core.
one_core = f"taskset --cpu-list {min(os.sched_getaffinity(0))}"
llvm_plugin = os.path.join(config.sweep_lib, "SweepLLVMPlugin.so")
# %t is inside the build folder, where a user's project is not.
outside = tempfile.mkdtemp(prefix="sweep-test-")
atexit.register(shutil.rmtree, outside)
compilers = f"-DCMAKE_C_COMPILER={config.cc} -DCMAKE_CXX_COMPILER={config.cxx}"

# With -D tsan=BUILD, the tests' own programs call that build's runtime.
sanitize, runtime = config.sanitize, config.sweep_lib
if tsan := lit_config.params.get("tsan"):
    sanitize, runtime = "thread", os.path.abspath(os.path.join(tsan, "lib"))
caller_flags = (
    f"-I %sweep_src/runtime/include -L {runtime} -Wl,-rpath,{runtime}"
    " -lSweepCall -lsweep_rt -lm"
)
# A sanitizer reserves terabytes of addresses, and limits allocations itself.
limit_memory = f"prlimit --as={64 << 30}"
if sanitize:
    caller_flags += f" -fsanitize={sanitize}"
    limit_memory = ""
for name in ["ASAN_OPTIONS", "TSAN_OPTIONS", "OMP_TOOL_LIBRARIES"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%caller_flags", caller_flags),
    ("%limit_memory", limit_memory),
    (
        "%unpack",
        f"{config.cpack} --config %sweep_build/CPackConfig.cmake -B %outside/cpack"
        " && mkdir %outside/sweep"
        " && tar -xf %outside/cpack/*.tar.gz -C %outside/sweep --strip-components=1"
        " && rm -r %outside/cpack",
    ),
    ("%outside", os.path.join(outside, "%basename_t")),
    ("%configure", f"%cmake -G Ninja --no-warn-unused-cli {compilers}"),
    ("%cmake", config.cmake),
    ("%mlir_dir", config.mlir_dir),
    ("%sweep_clang", f"clang -fpass-plugin={llvm_plugin}"),
    ("%sweep_opt_llvm", f"opt -load-pass-plugin={llvm_plugin}"),
    ("%one_thread", f"env OMP_NUM_THREADS=1 POCL_CPU_MAX_CU_COUNT=1 {one_core}"),
    ("%python", config.python),
    ("%plugin", os.path.join(config.sweep_lib, "SweepMLIRPlugin.so")),
    ("%cc", config.cc),
    ("%cxx", config.cxx),
    ("%llvm_lib", config.llvm_lib),
    ("%sweep_build", config.sweep_build),
    ("%sweep_lib", config.sweep_lib),
    ("%sweep_src", os.path.dirname(config.test_source_root)),
]

cuda = os.environ.get("CUDA_PATH", config.cuda_root)
if os.access(os.path.join(cuda, "bin", "ptxas"), os.X_OK):
    config.available_features.add("ptxas")
    config.environment["PATH"] += os.pathsep + os.path.join(cuda, "bin")
if os.path.exists(os.path.join(cuda, "nvvm", "libdevice", "libdevice.10.bc")):
    config.available_features.add("libdevice")
installed = {
    "llvm-14": shutil.which("llvm-dis-14"),
    "ocml": os.path.exists(os.path.join(config.rocm_root, "amdgcn/bitcode/ocml.bc")),
    "rocprim": os.path.exists("/usr/include/rocprim"),
}
for name, found in installed.items():
    if found:
        config.available_features.add(name)
    elif os.environ.get("CI") == "true":
        lit_config.fatal(f"{name} is not installed")
if os.environ.get("SWEEP_TEST_HUGE") == "1":
    config.available_features.add("huge")
if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >= 15 << 30:
    config.available_features.add("16gb-memory")
lit_config.parallelism_groups["huge"] = 1

# lit pickles the format for its workers, so that must live in a module.
sys.path.insert(0, inputs)
devices = importlib.import_module("devices")

configurations = devices.find_configurations(
    config.sweep_build, config.environment["PATH"]
)
for configuration in configurations:
    quick = devices.QUICK_TESTS.get(configuration.name)
    if quick and "huge" not in config.available_features:
        configuration.only = quick
        lit_config.note(
            f"to save time, {configuration.name} runs only {', '.join(quick)};"
            " set SWEEP_TEST_HUGE=1 for the rest"
        )
    if not configuration.missing:
        continue
    reason = f"cannot test on {configuration.name}: {configuration.missing}"
    if os.environ.get("CI") == "true" and configuration.device == "opencl":
        lit_config.fatal(reason)
    lit_config.note(reason)
config.test_format = devices.PerDeviceShTest(
    ["Differential", "Execution"], configurations
)
