// Intel's driver takes a second or more to build each kernel.
// UNSUPPORTED: intel
// RUN: %compile %s --with-reference -o %t.so 2> %t.remarks
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t.remarks
// RUN: sed -n 's|^// CALL: ||p' %s > %t.calls
// RUN: %run %t.so --check --batch %t.calls | FileCheck %s

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// The outs are an init, and need not be neutral.
// CALL: --entry buffers --input [[1,2,3],[4,5,6]] --input [100,200]
// CHECK: 2xf32 = [106, 215]
func.func @buffers(%x: memref<2x3xf32>, %out: memref<2xf32>) {
  linalg.reduce { arith.addf } ins(%x : memref<2x3xf32>) outs(%out : memref<2xf32>) dimensions = [1]
  return
}

// CALL: --entry in_place --input 3x70=1.. --input [1,0,-1]
// CHECK: 3x70xi32 = {{\[\[}}1, 2, 3, ..., 68, 69, 70], [0, 0, 0, ..., 0, 0, 0], [-141, -142, -143, ..., -208, -209, -210]]
func.func @in_place(%x: memref<3x70xi32>, %by: memref<3xi32>) {
  linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%by : memref<3xi32>) outs(%x : memref<3x70xi32>) {
  ^bb0(%factor: i32, %old: i32):
    %new = arith.muli %old, %factor : i32
    linalg.yield %new : i32
  }
  return
}

// CALL: --entry softmax_in_place --input [[0,0],[-inf,7]]
// CHECK: 2x2xf32 = {{\[\[}}0.5, 0.5], [0, 1]]
func.func @softmax_in_place(%x: memref<2x2xf32>) {
  linalg.softmax dimension(1) ins(%x : memref<2x2xf32>) outs(%x : memref<2x2xf32>)
  return
}

// CALL: --entry kept_as_zero --input [[1,2,3],[4,5,6]] --input [[10],[20]]
// CHECK: 2x1xf32 = {{\[\[}}4], [5]]
func.func @kept_as_zero(%x: tensor<2x3xf32>, %from: tensor<2x1xf32>) -> tensor<2x1xf32> {
  %y = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (i, 0)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x3xf32>) outs(%from : tensor<2x1xf32>) {
  ^bb0(%in: f32, %acc: f32):
    %less = arith.subf %acc, %in : f32
    linalg.yield %less : f32
  } -> tensor<2x1xf32>
  return %y : tensor<2x1xf32>
}

// CALL: --entry matmul --input [[1,2],[3,4]] --input [[5,6],[7,8]]
// CHECK: 2x2xi32 = {{\[\[}}20, 24], [46, 54]]
func.func @matmul(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %c = linalg.matmul ins(%a, %b : tensor<2x2xi32>, tensor<2x2xi32>)
                     outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %c : tensor<2x2xi32>
}

// CALL: --entry padded --input [1,2]
// CHECK: 5xi32 = [9, 1, 2, 9, 9]
func.func @padded(%x: tensor<2xi32>) -> tensor<5xi32> {
  %nine = arith.constant 9 : i32
  %y = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<2xi32> to tensor<5xi32>
  return %y : tensor<5xi32>
}

// Horner's rule, over two dimensions that do not merge.
// CALL: --entry digits --input [[[1,2],[5,6]],[[3,4],[7,8]]] --input [0,9]
// CHECK: 2xi32 = [1234, 95678]
// CALL: --entry digits --input 0x2x3=0 --input [4,5]
// CHECK: 2xi32 = [4, 5]
// CALL: --entry digits --input 7x1000x11 --input 1000
// CHECK: check: passed (1000 values)
// REMARK: linalg-forms.mlir:[[@LINE+3]]:8: remark: this body runs in order
func.func @digits(%x: tensor<?x?x?xi32>, %from: tensor<?xi32>) -> tensor<?xi32> {
  %ten = arith.constant 10 : i32
  %y = linalg.reduce ins(%x : tensor<?x?x?xi32>) outs(%from : tensor<?xi32>) dimensions = [0, 2]
    (%digit: i32, %number: i32) {
      %shifted = arith.muli %number, %ten : i32
      %next = arith.addi %shifted, %digit : i32
      linalg.yield %next : i32
    }
  return %y : tensor<?xi32>
}

// The mean never comes to the host.
// CALL: --entry centred --input [1,2,6]
// CHECK: 3xf32 = [-2, -1, 3]
func.func @centred(%x: tensor<3xf32>) -> tensor<3xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %three = arith.constant 3.0 : f32
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<3xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  %total = tensor.extract %sum[] : tensor<f32>
  %mean = arith.divf %total, %three : f32
  %y = linalg.map ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) (%in: f32, %unused: f32) {
    %less = arith.subf %in, %mean : f32
    linalg.yield %less : f32
  }
  return %y : tensor<3xf32>
}
