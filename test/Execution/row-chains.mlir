// Only the CPU schedules chain. Intel's driver is slow to build this many kernels.
// UNSUPPORTED: simt || intel
// RUN: %compile %s --tuning group-bytes=32768,stream-bytes=100000 --with-reference -o %t.so
// RUN: sed -n 's|^// CALL: ||p' %s > %t.calls
// RUN: rm -f %t.log && env SWEEP_SIMULATOR_LOG=%t.log %run %t.so --check --batch %t.calls
// RUN: %if simulated %{ FileCheck %s --match-full-lines < %t.log %}

!view = memref<?x?x?xi32, strided<[?, ?, ?]>>
!rows = memref<?x?x1xi32>

// Rows with and without a last part of a vector, longer than a strip, and long enough to split.
// CALL: --entry centre --input 3x50x256 --input 256
// CALL: --entry centre --input 7x11x203 --input 203 --layout 0=0:2300,205,1
// CALL: --entry centre --input 2x9x5001 --input 1
// CALL: --entry centre --input 1x17x40001 --input 40001
// CHECK: reduce_centre_chain
// CHECK-NEXT: reduce_centre_chain
// CHECK-NEXT: reduce_centre_chain
// CHECK-NEXT: reduce_centre_chain

// One long row, rows that lie in another order, and short rows each take two launches.
// CALL: --entry centre --input 1x1x70001 --input 70001
// CALL: --entry centre --input 5x9x300 --input 300 --layout 0=0:300,1500,1
// CALL: --entry centre --input 40x50x3 --input 3
// CHECK-NOT: reduce_centre_chain
func.func @centre(%x: !view, %gain: memref<?xi32>) -> memref<?x?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.dim %x, %c0 : !view
  %n = memref.dim %x, %c1 : !view
  %length = memref.dim %x, %c2 : !view
  %sums = memref.alloc(%m, %n) : !rows
  sweep.reduce ins(%x : !view) outs(%sums : !rows) dims = [2]
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  %y = memref.alloc(%m, %n, %length) : memref<?x?x?xi32>
  sweep.reduce ins(%x, %sums, %gain : !view, !rows, memref<?xi32>) outs(%y : memref<?x?x?xi32>) dims = []
    map (%a: i32, %sum: i32, %g: i32) {
      %less = arith.subi %a, %sum : i32
      %scaled = arith.muli %less, %g : i32
      sweep.yield %scaled : i32
    }
    combine (%l: i32, %r: i32) {
      sweep.yield %r : i32
    }
  return %y : memref<?x?x?xi32>
}

!matrix = tensor<150x331xi32>

// Each op reads what the one before wrote.
// CALL: --entry below_peak --input 150x331
// CHECK: scan_below_peak_chain
func.func @below_peak(%x: !matrix) -> !matrix {
  %sums = sweep.scan ins(%x : !matrix) outs(%x : !matrix) dim = 1 reverse
    combine (%l: i32, %r: i32) {
      %sum = arith.addi %l, %r : i32
      sweep.yield %sum : i32
    }
  %lowest = arith.constant dense<-2147483648> : tensor<150xi32>
  %peak = linalg.reduce { arith.maxsi } ins(%sums : !matrix) outs(%lowest : tensor<150xi32>) dimensions = [1]
  %peaks = linalg.broadcast ins(%peak : tensor<150xi32>) outs(%x : !matrix) dimensions = [1]
  %y = linalg.sub ins(%sums, %peaks : !matrix, !matrix) outs(%x : !matrix) -> !matrix
  return %y : !matrix
}
