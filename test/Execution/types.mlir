// Types that are not vectorised, or that some target emulates.
// RUN: split-file %s %t
// RUN: %run %t/i128.mlir --check --input 3x20001 | FileCheck %s
// RUN: %run %t/odd.mlir --check --input 20001 --input 20001 | FileCheck %s
// RUN: %run %t/complex.mlir --check --input 2001x35 | FileCheck %s
// RUN: %run %t/vector.mlir --check --input 70001 | FileCheck %s
// CHECK: check: passed

// Subnormals survive the rounding of an f32 accumulator to bf16.
// RUN: %run %t/bf16.mlir --input 64=1e-39 | FileCheck %s --check-prefix=SUBNORMAL
// SUBNORMAL: 64xbf16 = [1e-39, 2.02e-39, 3.03e-39,

//--- i128.mlir
func.func @f(%x: tensor<?x?xi128>) -> tensor<?x?xi128> {
  %y = sweep.scan ins(%x : tensor<?x?xi128>) outs(%x : tensor<?x?xi128>) dim = 1
    combine (%l: i128, %r: i128) {
      %s = arith.addi %l, %r : i128
      sweep.yield %s : i128
    }
  return %y : tensor<?x?xi128>
}

//--- odd.mlir
func.func @f(%a: tensor<20001xi24>, %b: tensor<20001xi5>) -> (tensor<20001xi24>, tensor<20001xi5>) {
  %y:2 = sweep.scan ins(%a, %b : tensor<20001xi24>, tensor<20001xi5>)
                    outs(%a, %b : tensor<20001xi24>, tensor<20001xi5>) dim = 0
    combine (%la: i24, %lb: i5, %ra: i24, %rb: i5) {
      %s = arith.addi %la, %ra : i24
      %t = arith.addi %lb, %rb : i5
      sweep.yield %s, %t : i24, i5
    }
  return %y#0, %y#1 : tensor<20001xi24>, tensor<20001xi5>
}

//--- complex.mlir
func.func @f(%x: tensor<2001x35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %out = tensor.empty() : tensor<35xcomplex<f32>>
  %y = sweep.reduce ins(%x : tensor<2001x35xcomplex<f32>>)
                    outs(%out : tensor<35xcomplex<f32>>) dims = [0]
    map (%z: complex<f32>) {
      %square = complex.mul %z, %z : complex<f32>
      sweep.yield %square : complex<f32>
    }
    combine (%l: complex<f32>, %r: complex<f32>) {
      %s = complex.add %l, %r : complex<f32>
      sweep.yield %s : complex<f32>
    }
  return %y : tensor<35xcomplex<f32>>
}

//--- vector.mlir
func.func @f(%x: tensor<?xvector<4xf32>>) -> tensor<vector<4xf32>> {
  %out = tensor.empty() : tensor<vector<4xf32>>
  %y = sweep.reduce ins(%x : tensor<?xvector<4xf32>>)
                    outs(%out : tensor<vector<4xf32>>) dims = [0]
    combine (%l: vector<4xf32>, %r: vector<4xf32>) {
      %s = arith.addf %l, %r : vector<4xf32>
      sweep.yield %s : vector<4xf32>
    }
  return %y : tensor<vector<4xf32>>
}

//--- bf16.mlir
func.func @f(%x: tensor<64xbf16>) -> tensor<64xbf16> {
  %y = sweep.scan ins(%x : tensor<64xbf16>) outs(%x : tensor<64xbf16>) dim = 0
    combine (%l: bf16, %r: bf16) {
      %s = arith.addf %l, %r : bf16
      sweep.yield %s : bf16
    }
  return %y : tensor<64xbf16>
}
