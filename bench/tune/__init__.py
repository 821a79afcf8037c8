"""Times candidate tunings side by side, and says which beat the present ones."""

from .candidates import pack
from .timing import run
from .verdict import FAILED

__all__ = ["FAILED", "pack", "run"]
