"""Figures read from the kernels' machine code. Nothing here runs on a GPU."""
