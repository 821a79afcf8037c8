// This tests the passes, and dynamic ops are slow to build.
// REQUIRES: host && !sse2
// RUN: %compile %s -o %t.so
// RUN: sed -n 's|^// CALL: ||p' %s > %t.calls
// RUN: %run %t.so --batch %t.calls | FileCheck %s
// RUN: %compile %s --entry below_max --emit plan | FileCheck %s --check-prefix=PLAN --implicit-check-not=sweep.

// The operands' extents are equal, so nothing is copied.
// PLAN-COUNT-2: sweep.reduce
// CALL: --entry below_max --input [[1,nan,3],[nan,nan,nan]]
// CHECK: 2x3xf32 = {{\[\[}}-2, nan, 0], [nan, nan, nan]]
// CALL: --entry below_max --input [[4,9,3]]
// CHECK: 1x3xf32 = {{\[\[}}-5, 0, -6]]
func.func @below_max(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %max = tosa.reduce_max %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<?x?xf32>) -> tensor<?x1xf32>
  %y = tosa.sub %x, %max : (tensor<?x?xf32>, tensor<?x1xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CALL: --entry either --input [10] --input [1,2,3]
// CHECK: 3xi32 = [9, 8, 7]
// CALL: --entry either --input [1,2,3] --input [10]
// CHECK: 3xi32 = [-9, -8, -7]
func.func @either(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %z = tosa.sub %x, %y : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %z : tensor<?xi32>
}

// CALL: --entry vague --input [[1,2,3],[4,5,6]]
// CHECK: 2x1xi32 = {{\[\[}}6], [15]]
func.func @vague(%x: tensor<2x3xi32>) -> tensor<?x?xi32> {
  %y = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}
