// RUN: sweep-opt %s --sweep-import --sweep-fuse --sweep-bufferize --sweep-chain > %t.mlir
// RUN: FileCheck %s --implicit-check-not=sweep.chain < %t.mlir
// RUN: sweep-opt %t.mlir --sweep-schedule | FileCheck %s --check-prefix=CPU
// RUN: sweep-opt %t.mlir --sweep-schedule=target=cuda:sm_90 | FileCheck %s --check-prefix=GPU
// RUN: sweep-compile %s --entry softmax --emit plan | FileCheck %s --check-prefix=PLAN

!square = tensor<512x512xf32>
!row = tensor<512xf32>

// CHECK-LABEL: func @softmax(
// CHECK-COUNT-3: sweep.chain = 0
// CPU-LABEL: func @softmax(
// CPU: gpu.launch_func {{.*}}@reduce_softmax_chain
// CPU-NOT: gpu.launch_func
// CPU: return
// GPU-NOT: _chain
// PLAN: chain of the last 3 ops: one kernel, in 64 blocks of 8 rows
func.func @softmax(%x: !square) -> !square {
  %y = linalg.softmax dimension(1) ins(%x : !square) outs(%x : !square) -> !square
  return %y : !square
}

// CHECK-LABEL: func @down_columns(
func.func @down_columns(%x: !square) -> !square {
  %y = linalg.softmax dimension(0) ins(%x : !square) outs(%x : !square) -> !square
  return %y : !square
}

// Each row needs every row's sum.
// CHECK-LABEL: func @crossed(
func.func @crossed(%x: !square, %from: !row) -> !square {
  %sum = linalg.reduce { arith.addf } ins(%x : !square) outs(%from : !row) dimensions = [1]
  %sums = linalg.broadcast ins(%sum : !row) outs(%x : !square) dimensions = [0]
  %y = linalg.div ins(%x, %sums : !square, !square) outs(%x : !square) -> !square
  return %y : !square
}

// The output may overlap later rows of the input.
// CHECK-LABEL: func @may_overlap(
func.func @may_overlap(%x: memref<512x512xf32>, %y: memref<512x512xf32>) {
  %sums = memref.alloc() : memref<512xf32>
  linalg.reduce { arith.addf } ins(%x : memref<512x512xf32>) outs(%sums : memref<512xf32>) dimensions = [1]
  linalg.exp ins(%x : memref<512x512xf32>) outs(%y : memref<512x512xf32>)
  return
}
