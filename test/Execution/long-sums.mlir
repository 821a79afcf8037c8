// Equal values round the same way at every step, so they are the hardest case
// for a blocked sum. The bound of --check is 1e-5.
// RUN: split-file %s %t
// RUN: %compile %t/sum.mlir --with-reference -o %t/sum.so
// RUN: %run %t/sum.so --check --input 100000000x1=0.1 | FileCheck %s
// RUN: %run %t/sum.so --check --input 25000000x4=0.1 | FileCheck %s
// RUN: %compile %t/scan.mlir --with-reference -o %t/scan.so
// RUN: %run %t/scan.so --check --input %if simt %{20000000%} %else %{100000000%}x1=0.1 | FileCheck %s
// RUN: %run %t/scan.so --check --input 5000000x4=0.1 | FileCheck %s
// CHECK: check: passed

//--- sum.mlir
func.func @f(%x: tensor<?x?xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %columns = tensor.dim %x, %c1 : tensor<?x?xf32>
  %out = tensor.empty(%columns) : tensor<?xf32>
  %y = sweep.reduce ins(%x : tensor<?x?xf32>) outs(%out : tensor<?xf32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %y : tensor<?xf32>
}

//--- scan.mlir
func.func @f(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = sweep.scan ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %y : tensor<?x?xf32>
}
