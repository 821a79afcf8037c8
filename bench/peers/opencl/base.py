"""The device, queue and buffers of the OpenCL peers."""

from collections.abc import Sequence

import pyopencl as cl
import pyopencl.array

from ..peer import Peer, Setting
from ..problem import Array, Problem
from ..raw import RawArrays


class OpenCLPeer(Peer):
    compiles_on_first_call = True

    def __init__(self, setting: Setting) -> None:
        devices = [
            device
            for platform in cl.get_platforms()
            for device in platform.get_devices()
            if setting.device.description.startswith(f"{device.name}, {platform.name}")
        ]
        if not devices:
            raise LookupError(f"PyOpenCL does not see {setting.device.description}")
        self.queue = cl.CommandQueue(cl.Context(devices[:1]))

    def place(self, problem: Problem) -> RawArrays:
        return RawArrays(problem, lambda array: cl.array.to_device(self.queue, array))

    def download(self, array: Array) -> Array:
        buffer, dtype = array
        return buffer.get().view(dtype)

    def finish(self, outputs: Sequence[Array]) -> None:
        self.queue.finish()
