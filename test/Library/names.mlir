// Any function name becomes one that C and C++ accept.

// RUN: sweep-compile %s --emit header -o %t.h
// RUN: FileCheck %s --input-file %t.h --implicit-check-not=hidden
// RUN: echo '#include <math.h>' > %t.c && echo '#include "%t.h"' >> %t.c
// RUN: %cc -Wall -Werror -fsyntax-only -I %sweep_src/runtime/include %t.c
// RUN: %cxx -Wall -Werror -fsyntax-only -I %sweep_src/runtime/include -x c++ %t.c

// Its kernels' names must suit each back end too.
// RUN: sweep-run %s --device host --entry 'model.layer/0 sums' --input [1,2,3] | FileCheck %s --check-prefix=RUNS
// RUNS: [1, 3, 6]
// RUN: sweep-compile %s --target cuda:sm_90 -o %t.so
// RUN: sweep-compile %s --target opencl:cpu -o %t.so

// CHECK: sweep_status model_layer_0_sums(
// CHECK: sweep_status model_layer_0_sums_query(
func.func @"model.layer/0 sums"(%x: memref<3xi32>) {
  sweep.scan ins(%x : memref<3xi32>) outs(%x : memref<3xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return
}

// CHECK: sweep_status {{_+}}2d{{_*}}(
func.func @"2d"() { return }

// CHECK: sweep_status class_(
func.func @class() { return }

// CHECK: sweep_status main_(
func.func @main() { return }

// CHECK: sweep_status exp_(
func.func @exp() { return }

// CHECK: sweep_status sweep_plan_(
func.func @sweep_plan() { return }

// CHECK: sweep_status scalars(
// CHECK-NEXT: sweep_context *context,
// CHECK-NEXT: bool argument0,
// CHECK-NEXT: int32_t argument1,
// CHECK-NEXT: int64_t argument2,
// CHECK-NEXT: double argument3);
func.func @scalars(%a: i1, %b: i24, %c: index, %d: f64) { return }

func.func private @hidden() { return }
