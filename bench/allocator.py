"""Runs the benchmark on TCMalloc, which keeps freed memory for reuse.

glibc gives each large block back to the system. A peer would then pay page faults
for its temporaries at every call, and each row for all of its arrays, which in a
virtual machine can take seconds a gigabyte.
"""

import os
import sys
from ctypes.util import find_library

from .process import show_progress


def restart_on_tcmalloc() -> None:
    """Child processes inherit it."""
    preloaded = os.environ.get("LD_PRELOAD", "")
    if "tcmalloc" in preloaded:
        return
    library = find_library("tcmalloc_minimal")
    if not library:
        show_progress("TCMalloc is absent, so peers on a CPU may pay for page faults")
        return
    env = os.environ | {
        "LD_PRELOAD": f"{library} {preloaded}".strip(),
        "TCMALLOC_RELEASE_RATE": "0",
        "TCMALLOC_LARGE_ALLOC_REPORT_THRESHOLD": str(1 << 60),
    }
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], env)
