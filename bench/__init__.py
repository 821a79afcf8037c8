"""Sweep's benchmark and GPU bundle. README.md, beside this file, describes both."""
