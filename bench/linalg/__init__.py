"""Times functions written in linalg and TOSA, beside IREE."""
