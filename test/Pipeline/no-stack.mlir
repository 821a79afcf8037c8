// A tuple with no neutral element stays in registers.

// RUN: sweep-compile %s --target cuda:sm_90 --emit llvm | FileCheck %s --implicit-check-not=alloca
// RUN: sweep-compile %s --target opencl:gpu --emit llvm | FileCheck %s --implicit-check-not=alloca

// The plain form has no stack slot either, so it is a fair baseline.
// RUN: sweep-compile %s --target cuda:sm_90 --emit llvm --disable-pass sweep-select-partials \
// RUN:   | FileCheck %s --implicit-check-not=alloca

// CHECK: define {{.*}}_kernel void @reduce_
// CHECK: define {{.*}}_kernel void @scan_
func.func @tuples(%x: memref<?xf64>, %n: memref<?xi16>, %max: memref<f64>, %at: memref<i16>) {
  sweep.reduce ins(%x, %n : memref<?xf64>, memref<?xi16>)
               outs(%max, %at : memref<f64>, memref<i16>) dims = [0]
    combine (%lx: f64, %ln: i16, %rx: f64, %rn: i16) {
      %right = arith.cmpf ogt, %rx, %lx : f64
      %cx = arith.select %right, %rx, %lx : f64
      %cn = arith.select %right, %rn, %ln : i16
      sweep.yield %cx, %cn : f64, i16
    }
  // This operator may trap, so it keeps a branch.
  sweep.scan ins(%x, %n : memref<?xf64>, memref<?xi16>)
             outs(%x, %n : memref<?xf64>, memref<?xi16>) dim = 0
    combine (%lx: f64, %ln: i16, %rx: f64, %rn: i16) {
      %sorted = arith.cmpi sle, %ln, %rn : i16
      cf.assert %sorted, "not sorted"
      %cx = arith.addf %lx, %rx : f64
      sweep.yield %cx, %rn : f64, i16
    }
  return
}
