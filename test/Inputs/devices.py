"""A lit format that runs each execution test once for each device configuration."""

import copy
import dataclasses
import os
import subprocess
from pathlib import Path

import lit.formats
import lit.Test

# All that these run without SWEEP_TEST_HUGE=1.
QUICK_TESTS = {
    # These chips share most of their lowering with another.
    "sim-gfx1100": ("shape-classes.py", "types.mlir"),
    "sim-gfx1201": ("examples.test",),
    # Intel's driver takes up to 20 minutes to build all the tests on a GPU's schedules.
    "intel-simt": ("shape-classes.py", "opencl-gpu.test"),
}
# The others add nothing for the simulator to check that the real host does not run.
SIMULATED_HOST_TESTS = (
    "random-ops.py",
    "row-chains.mlir",
    "sanitizers.test",
    "scheduling.py",
    "shape-classes.py",
)


@dataclasses.dataclass
class Configuration:
    name: str
    device: str
    features: list
    # Without one, the device's own.
    target: str = ""
    schedule_for: str = ""
    environment: dict = dataclasses.field(default_factory=dict)
    # Why its tests cannot run, if they cannot.
    missing: str = ""
    # If not empty, the only tests that it runs.
    only: tuple = ()
    # The folder of its libsweep_rt.so, if that is not the real one.
    runtime: str = ""

    def apply(self, config):
        """Gives a copy of a folder's lit configuration that runs on this one."""
        flags = f"--target {self.target}"
        if self.schedule_for:
            flags += f" --schedule-for {self.schedule_for}"
        run = f"sweep-run --device {self.device}"

        config = copy.copy(config)
        config.unsupported = config.unsupported or bool(self.missing)
        config.environment = config.environment | self.environment
        config.available_features = config.available_features | set(self.features)
        config.substitutions = [
            ("%runtime_dir", self.runtime or config.sweep_lib),
            *config.substitutions,
            # sweep-run refuses the compiler's flags for a compiled library.
            (r"%run(?= +(%s|\S+\.mlir)( |$))", f"{run} {flags}"),
            ("%run", run),
            ("%compile", f"sweep-compile {flags}"),
            ("%device", self.device),
            ("%target", self.target),
        ]
        return config


def probe(configuration, sweep_run):
    """Fills in the device's target, or why it is missing."""
    listing = subprocess.run(
        [sweep_run, "--list-devices"],
        env=os.environ | configuration.environment,
        capture_output=True,
        text=True,
        check=False,
    )
    configuration.missing = f"sweep-run --list-devices failed: {listing.stderr}"
    for line in listing.stdout.splitlines():
        name, target, description = line.split(maxsplit=2)
        if name == configuration.device:
            configuration.missing = description if target == "unavailable" else ""
            configuration.target = configuration.target or target
    return configuration


def find_opencl(driver, sweep_run):
    """Gives a driver's two configurations: its own schedules, and NVIDIA's."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = Path(os.environ.get("SWEEP_DEVICES") or cache / "sweep") / driver
    vendors = prefix / "etc/OpenCL/vendors"
    environment = {"OCL_ICD_VENDORS": str(vendors)}
    if driver == "intel":
        environment["LD_LIBRARY_PATH"] = str(prefix / "lib")

    own = Configuration(driver, "opencl", [driver, "opencl"], environment=environment)
    if vendors.is_dir():
        probe(own, sweep_run)
    else:
        own.missing = f"there is no conda environment at {prefix}"
    nvidia = dataclasses.replace(
        own,
        name=f"{driver}-simt",
        features=[*own.features, "simt"],
        schedule_for="cuda:sm_90",
    )
    if driver == "pocl":
        # PoCL's default takes about ten times as long to build these kernels.
        method = os.environ.get("POCL_WORK_GROUP_METHOD", "cbs")
        nvidia.environment = environment | {"POCL_WORK_GROUP_METHOD": method}
    return [own, nvidia]


def find_simulators(build, path):
    """Gives the configurations whose mock drivers run the final IR on the CPU."""
    mocks = Path(build, "test/Drivers/mock")
    shared = {"PATH": f"{build}/simulated-bin:{path}", "LD_LIBRARY_PATH": str(mocks)}
    for name, device, library in [
        ("cuda", "cuda", "libcuda.so.1"),
        ("gfx942", "hip", "libamdhip64.so.7"),
        ("gfx1100", "hip:1", "libamdhip64.so.7"),
        ("gfx1201", "hip:2", "libamdhip64.so.7"),
        ("metal", "metal", "Metal.so"),
    ]:
        features = [device.partition(":")[0], "simt", "simulated"]
        # Metal is opened by its path, which only a loaded library can match.
        preload = {"LD_PRELOAD": str(mocks / library)} if name == "metal" else {}
        own = Configuration(
            f"sim-{name}", device, features, environment=shared | preload
        )
        if (mocks / library).exists():
            probe(own, f"{build}/bin/sweep-run")
        else:
            own.missing = "its mock driver needs the vendor's header"
        yield own

    runtime = f"{build}/test/Drivers/mock-host"
    # Without masked loads, the end of a row takes other code.
    for name, target in [("host", "host"), ("host-sse2", "host:x86-64")]:
        yield Configuration(
            f"sim-{name}",
            "host",
            ["simulated"],
            target,
            environment=shared | {"LD_LIBRARY_PATH": runtime},
            only=SIMULATED_HOST_TESTS,
            runtime=runtime,
        )


def find_configurations(build, path):
    sweep_run = f"{build}/bin/sweep-run"
    return [
        Configuration("host", "host", ["host"], target="host"),
        Configuration("host-sse2", "host", ["host", "sse2"], target="host:x86-64"),
        *find_opencl("pocl", sweep_run),
        *find_opencl("intel", sweep_run),
        *find_simulators(build, path),
        *(
            probe(Configuration(gpu, gpu, [gpu, "simt"]), sweep_run)
            for gpu in ("cuda", "hip", "level-zero")
        ),
    ]


class PerDeviceShTest(lit.formats.ShTest):
    """Repeats the tests under `folders`, in a suite for each configuration."""

    def __init__(self, folders, configurations):
        super().__init__()
        self.folders = folders
        self.configurations = configurations
        self.suites = {}

    def getTestsForPath(self, suite, path, lit_config, config):  # noqa: N802
        for test in super().getTestsForPath(suite, path, lit_config, config):
            if path[0] not in self.folders:
                yield test
                continue
            for configuration in self.configurations:
                if configuration.only and path[-1] not in configuration.only:
                    continue
                own_suite = self.get_suite(suite, configuration.name)
                yield lit.Test.Test(own_suite, path, configuration.apply(config))

    def get_suite(self, parent, name):
        if name not in self.suites:
            config = copy.copy(parent.config)
            config.name = f"{parent.name}-{name}"
            exec_root = os.path.join(parent.exec_root, name)
            os.makedirs(exec_root, exist_ok=True)
            self.suites[name] = lit.Test.TestSuite(
                config.name, parent.source_root, exec_root, config
            )
            # lit expects this after discovery, but sets it only in its own suites.
            self.suites[name].test_times = None
        return self.suites[name]
