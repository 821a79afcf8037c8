"""Where the peers keep what they have compiled."""

import hashlib
import os
import tempfile
from pathlib import Path

from ..process import Command, run

CACHE = Path(
    os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sweep", "peer-kernels"
)


def build(compiler: Command, source: str, suffix: str, version: str) -> Path:
    """Compiles `source`, from a file with that suffix, unless the cache has it."""
    key = repr((compiler, source, version)).encode()
    output = CACHE / f"{hashlib.sha256(key).hexdigest()}.bin"
    if not output.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            path, draft = Path(folder, f"source{suffix}"), Path(folder, "draft")
            path.write_text(source)
            run([*compiler, path, "-o", draft])
            draft.rename(output)
    return output
