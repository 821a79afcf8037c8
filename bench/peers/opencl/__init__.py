"""The peers that run on Sweep's own OpenCL device."""
