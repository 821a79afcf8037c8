"""Times small folds with and without the LLVM plugin."""
