"""Takes a .metallib apart, and checks every size, offset and hash in it."""

import hashlib
import struct


def read_tags(data: bytes, at: int) -> tuple[dict[bytes, bytes], int]:
    """Gives the tags, and where they end."""
    tags = {}
    while (name := data[at : at + 4]) != b"ENDT":
        (size,) = struct.unpack_from("<H", data, at + 4)
        tags[name] = data[at + 6 : at + 6 + size]
        at += 6 + size
    return tags, at + 4


def read_kernels(data: bytes) -> dict[str, bytes]:
    """Gives each kernel's bitcode, in its wrapper."""
    assert data[:16] == b"MTLB\x01\x80\x02\x00\x07\x00\x00\x81\x0e\x00\x00\x00"
    size, listed, list_size, *sections = struct.unpack_from("<9Q", data, 16)
    public, public_size, private, private_size, blobs, blobs_size = sections
    assert (size, listed) == (len(data), 88)
    assert public + public_size == private and private + private_size == blobs
    assert blobs + blobs_size == size

    kernels, at = {}, listed + 4
    for _ in range(*struct.unpack_from("<I", data, listed)):
        tags, end = read_tags(data, at + 4)
        assert struct.unpack_from("<I", data, at) == (end - at,)
        at = end
        assert tags[b"TYPE"] == b"\x02"
        assert struct.unpack("<4H", tags[b"VERS"]) == (2, 6, 3, 1)
        *metadata, start = struct.unpack("<3Q", tags[b"OFFT"])
        for section, offset in zip((public, private), metadata, strict=True):
            assert read_tags(data, section + offset + 4)[1] <= blobs
        blob = data[blobs + start :][: int.from_bytes(tags[b"MDSZ"], "little")]
        assert len(blob) % 16 == 0 and blob.startswith(b"\xde\xc0\x17\x0b")
        assert hashlib.sha256(blob).digest() == tags[b"HASH"]
        kernels[tags[b"NAME"].removesuffix(b"\0").decode()] = blob
    assert at == listed + 4 + list_size
    assert len(read_tags(data, at)[0][b"UUID"]) == 16
    return kernels
