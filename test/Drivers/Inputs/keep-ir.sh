#!/usr/bin/env bash
# Stands in for sweep-compile. Beside a library for CUDA, HIP or the host it leaves
# LIBRARY.ll, the kernels' final IR, for a mock driver to run.
set -euo pipefail

compile=$(dirname "$0")/../bin/sweep-compile
arguments=" $* "
if [[ ! $arguments =~ \ -o[\ =] || $arguments =~ --emit ||
  ! $arguments =~ cuda:|hip:|target.host ]]; then
  exec "$compile" "$@"
fi

others=()
while (($#)); do
  case $1 in
    -o) shift && library=$1 ;;
    -o=*) library=${1#-o=} ;;
    *) others+=("$1") ;;
  esac
  shift
done
source=
[[ $arguments != *" - "* ]] || source=$(cat)
"$compile" -o "$library" "${others[@]}" <<<"$source"
# A library with no kernels has no IR.
"$compile" --emit llvm -o "$library.ll" "${others[@]}" <<<"$source" 2>/dev/null || true
