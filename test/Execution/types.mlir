// Types that are not vectorised, or that some target emulates.
// RUN: split-file %s %t
// RUN: %run %t/i128.mlir --check --input 3x20001 | FileCheck %s
// RUN: %run %t/odd.mlir --check --input 20001 --input 20001 | FileCheck %s
// RUN: %run %t/complex.mlir --check --input 2001x35 | FileCheck %s
// RUN: %run %t/vector.mlir --check --input 70001 | FileCheck %s
// A partial too large for each thread to have one in workgroup memory.
// RUN: %run %t/large.mlir --check --input 3001x3 | FileCheck %s
// CHECK: check: passed

// Subnormals survive the rounding of an f32 accumulator to bf16, except on Metal.
// RUN: %run %t/bf16.mlir --input 64=1e-39 \
// RUN:   | FileCheck %s --check-prefix=%if metal %{FLUSHED%} %else %{SUBNORMAL%}
// FLUSHED: 64xbf16 = [1e-39, 0, 0, ..., 0, 0, 0]
// SUBNORMAL: 64xbf16 = [1e-39, 2e-39, 3e-39, ..., 6.24e-38, 6.36e-38, 6.47e-38]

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

//--- large.mlir
!v = vector<16xf16>
func.func @f(%x: tensor<3001x3x!v>) -> (tensor<3x!v>, tensor<3x!v>, tensor<3x!v>) {
  %out = tensor.empty() : tensor<3x!v>
  %y:3 = sweep.reduce ins(%x, %x, %x : tensor<3001x3x!v>, tensor<3001x3x!v>, tensor<3001x3x!v>)
                      outs(%out, %out, %out : tensor<3x!v>, tensor<3x!v>, tensor<3x!v>) dims = [0]
    combine (%l0: !v, %l1: !v, %l2: !v, %r0: !v, %r1: !v, %r2: !v) {
      %s0 = arith.addf %l0, %r0 : !v
      %s1 = arith.addf %l1, %r1 : !v
      %s2 = arith.addf %l2, %r2 : !v
      sweep.yield %s0, %s1, %s2 : !v, !v, !v
    }
  return %y#0, %y#1, %y#2 : tensor<3x!v>, tensor<3x!v>, tensor<3x!v>
}
