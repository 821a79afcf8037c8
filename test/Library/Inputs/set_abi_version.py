"""Copies a compiled library, with another ABI version in its manifest and module."""

import re
import struct
import subprocess
import sys
from pathlib import Path

source, copy, version = sys.argv[1:]
listing = subprocess.check_output(
    ["llvm-readelf", "--segments", "--dyn-syms", "--relocs", source], text=True
)


def find(pattern):
    return int(re.search(pattern, listing, re.M)[1], 16)


manifest = find(r"^ *\d+: (\w+) .* sweep_manifest$")
module = find(rf"^0*{manifest + 16:x} .* R_X86_64_RELATIVE +(\w+)$")
segments = re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+)", listing)
contents = bytearray(Path(source).read_bytes())
for offset, start, size in ([int(field, 16) for field in row] for row in segments):
    for address in (manifest, module):
        if start <= address < start + size:
            struct.pack_into("<I", contents, address - start + offset, int(version))
Path(copy).write_bytes(contents)
