"""An output is written whole, or what was there stays and nothing is left beside it."""

# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s %sweep_src/examples/recurrence.mlir

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

source = sys.argv[1]
subprocess.run(["sweep-compile", source, "-o", "lib.so"], check=True)
COMMANDS = [
    ["sweep-compile", source, "--emit=header", "-o"],
    ["sweep-run", "./lib.so", "--output"],
]


def fill_disk():
    """Makes each write fail after a file's first 100 bytes."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def expect_failure(command, message, prepare=None):
    Path("out").write_text("precious")
    before = sorted(os.listdir())
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=prepare)
    assert result.returncode == 1 and message in result.stderr, result
    assert Path("out").read_text() == "precious" and sorted(os.listdir()) == before


os.mkdir("folder")
os.symlink("out", "link")
for command in COMMANDS:
    expect_failure([*command, "out"], "cannot write 'out': File too large", fill_disk)
    expect_failure([*command, "new"], "cannot write 'new': File too large", fill_disk)
    expect_failure([*command, "folder"], "cannot write 'folder': Is a directory")
    # Unlike a folder's permissions, this stops root too.
    expect_failure([*command, "out/x"], "cannot write 'out/x': Not a directory")

    subprocess.run([*command, "link"], check=True)
    whole = Path("out").read_bytes()
    assert Path("link").is_symlink() and len(whole) > 100
    subprocess.run([*command, "n" * 255], check=True)
    assert Path("n" * 255).read_bytes() == whole
    assert subprocess.check_output([*command, "/dev/fd/1"]) == whole

# The linker's input is a file too.
expect_failure(["sweep-compile", source, "-o", "out"], "File too large", fill_disk)

# One output that cannot be written keeps the other from being replaced.
Path("two.mlir").write_text(
    "func.func @two(%x: tensor<i8>) -> (tensor<i8>, tensor<i8>) {"
    " return %x, %x : tensor<i8>, tensor<i8> }"
)
outputs = ["--output=out", "--output=absent/out"]
expect_failure(["sweep-run", "two.mlir", "--device=host", *outputs], "'absent/out'")
