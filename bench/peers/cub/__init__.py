"""The rows of tables B and C, written with CUB. They have never run on a GPU.

The library exports, for each key and for n = 0, 1, ...:

    int sweep_cub_<key>_<n>(void *const *inputs, void *const *outputs,
                            const int64_t *extents, const int64_t *strides,
                            void *temp, size_t *tempBytes, void *stream);

The extents and strides are the first input's, in elements. A null `temp` only
sets `*tempBytes`. The result is a cudaError_t, and is UNSUITED, whatever `temp`
is, if the variant is not written for that shape.
"""

from .library import UNSUITED, VERSION, build

__all__ = ["UNSUITED", "VERSION", "build"]
