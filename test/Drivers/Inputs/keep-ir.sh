#!/usr/bin/env bash
# Stands in for sweep-compile. Beside a library for CUDA, HIP or the host it leaves
# LIBRARY.ll, the kernels' final IR, for a mock driver to run.
set -euo pipefail

compile=$(dirname "$0")/../bin/sweep-compile
arguments=" $* "
if [[ $arguments != *" -o "* || $arguments =~ --emit || ! $arguments =~ cuda:|hip:|target.host ]]; then
  exec "$compile" "$@"
fi

for ((i = 1; i < $#; ++i)); do
  [[ ${!i} != -o ]] || library=${*:i+1:1}
done
source=
[[ $arguments != *" - "* ]] || source=$(cat)
"$compile" "$@" <<<"$source"
# A library with no kernels has no IR.
"$compile" "$@" --emit llvm -o "$library.ll" <<<"$source" 2>/dev/null || true
