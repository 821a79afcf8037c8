"""An archive that checks and times Sweep on a machine without LLVM."""
