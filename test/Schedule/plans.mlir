// RUN: sweep-compile %s --emit plan --target host:x86-64-v3 | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: sweep-compile %s --emit plan --target cuda:sm_90 | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: sweep-opt %s --sweep-print-plan=target=cuda:sm_90 -o /dev/null 2>&1 | FileCheck %s --check-prefixes=CHECK,GPU

// NVIDIA's schedules are the same on another target.
// RUN: sweep-compile %s --emit plan --target opencl:cpu --schedule-for cuda:sm_90 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,GPU

// CHECK-LABEL: sweep.reduce in @whole_array: commutative, partial (f32)
// CPU-NEXT:   kernel rows: {{.*}} loads of 8 elements
// GPU-NEXT:   kernel rows: {{.*}} loads of 4 elements
// CHECK-NEXT: kept: []
// CHECK-NEXT: folded: [16777216]
// CHECK-NEXT: grid: 1 blocks x {{[1-9][0-9]+}} chunks
// GPU-NEXT:   workgroup: 1 teams of 256 threads
// GPU:        or, if an operand is not aligned to 16 bytes,
// GPU-NEXT:   kernel strided:
// CPU-NOT:    aligned
func.func @whole_array(%x: memref<4096x4096xf32>, %out: memref<f32>) {
  sweep.reduce ins(%x : memref<4096x4096xf32>) outs(%out : memref<f32>) dims = [0, 1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @small_array: commutative, partial (f32)
// CHECK:      grid: 1 blocks x 1 chunks
// CHECK-NEXT: workgroup:
// CHECK-NEXT: scratch: 0 bytes
func.func @small_array(%x: memref<1024xf32>, %out: memref<f32>) {
  sweep.reduce ins(%x : memref<1024xf32>) outs(%out : memref<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @rows: commutative, partial (f32)
// CHECK-NEXT: kernel rows:
// CHECK-NEXT: kept: [8192]
// CHECK-NEXT: folded: [768]
// CHECK-NEXT: grid: {{[1-9][0-9]+}} blocks x 1 chunks
func.func @rows(%x: memref<8192x768xf32>, %out: memref<8192xf32>) {
  sweep.reduce ins(%x : memref<8192x768xf32>) outs(%out : memref<8192xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @few_long_rows: commutative, partial (f32)
// CHECK-NEXT: kernel rows:
// CHECK-NEXT: kept: [8]
// CHECK-NEXT: folded: [10000000]
// CHECK-NEXT: grid: 8 blocks x {{[1-9][0-9]+}} chunks
func.func @few_long_rows(%x: memref<8x10000000xf32>, %out: memref<8xf32>) {
  sweep.reduce ins(%x : memref<8x10000000xf32>) outs(%out : memref<8xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @columns: commutative, partial (f32)
// CHECK-NEXT: kernel columns:
// CHECK-NEXT: kept: [768]
// CHECK-NEXT: folded: [65536]
// CHECK-NEXT: grid: {{[0-9]+}} blocks x {{[1-9][0-9]+}} chunks
func.func @columns(%x: memref<65536x768xf32>, %out: memref<768xf32>) {
  sweep.reduce ins(%x : memref<65536x768xf32>) outs(%out : memref<768xf32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @middle: commutative, partial (f32)
// CHECK-NEXT: kernel columns:
// CHECK-NEXT: kept: [64, 256]
// CHECK-NEXT: folded: [128]
func.func @middle(%x: memref<64x128x256xf32>, %out: memref<64x256xf32>) {
  sweep.reduce ins(%x : memref<64x128x256xf32>) outs(%out : memref<64x256xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @both_ends: commutative, partial (f32)
// CHECK-NEXT: kernel nested_rows:
// CHECK-NEXT: kept: [128]
// CHECK-NEXT: folded: [64, 256]
func.func @both_ends(%x: memref<64x128x256xf32>, %out: memref<128xf32>) {
  sweep.reduce ins(%x : memref<64x128x256xf32>) outs(%out : memref<128xf32>) dims = [0, 2]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @elementwise: commutative, partial (f32)
// CHECK-NEXT: kernel columns:
// CHECK-NEXT: kept: [16384]
// CHECK-NEXT: folded: []
func.func @elementwise(%x: memref<64x256xf32>, %out: memref<64x256xf32>) {
  sweep.reduce ins(%x : memref<64x256xf32>) outs(%out : memref<64x256xf32>) dims = []
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @gaps: commutative, partial (f32)
// CHECK-NEXT: kernel strided: {{.*}} loads of 1 elements
func.func @gaps(%x: memref<4096xf32, strided<[3]>>, %out: memref<f32>) {
  sweep.reduce ins(%x : memref<4096xf32, strided<[3]>>) outs(%out : memref<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// An operator that commutes may follow memory's order.
// CHECK-LABEL: sweep.reduce in @transposed: commutative, partial (f32)
// CHECK:      folded: [16384]
func.func @transposed(%x: memref<64x256xf32, strided<[1, 64]>>, %out: memref<f32>) {
  sweep.reduce ins(%x : memref<64x256xf32, strided<[1, 64]>>) outs(%out : memref<f32>) dims = [0, 1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @transposed_in_order: ordered, partial (f32)
// CHECK-NEXT: kernel strided:
// CHECK-NEXT: kept: []
// CHECK-NEXT: folded: [64, 256]
func.func @transposed_in_order(%x: memref<64x256xf32, strided<[1, 64]>>, %out: memref<f32>) {
  sweep.reduce ins(%x : memref<64x256xf32, strided<[1, 64]>>) outs(%out : memref<f32>) dims = [0, 1]
    combine (%l: f32, %r: f32) {
      sweep.yield %r : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @no_outputs: commutative, partial (f32)
// CHECK-NEXT: no outputs, no launch
func.func @no_outputs(%x: memref<0x2xf32>, %out: memref<0xf32>) {
  sweep.reduce ins(%x : memref<0x2xf32>) outs(%out : memref<0xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.scan in @whole_scan: commutative, partial (f32)
// CPU-NEXT:   kernel rows:
// GPU-NEXT:   kernel staged_rows:
// CHECK-NEXT: kept: []
// CHECK-NEXT: folded: [16777216]
// CHECK-NEXT: grid: 1 blocks x {{[1-9][0-9]+}} chunks
// GPU-NEXT:   look-back: 2 levels
// GPU:        or, if an operand is not aligned to 16 bytes,
// GPU-NEXT:   kernel staged:
func.func @whole_scan(%x: memref<16777216xf32>, %out: memref<16777216xf32>) {
  sweep.scan ins(%x : memref<16777216xf32>) outs(%out : memref<16777216xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.scan in @reverse_row_scans: commutative, partial (f32)
// CHECK-NEXT: kernel rows:
// CHECK-NEXT: kept: [8192]
// CHECK-NEXT: folded: [768]
// CHECK-NEXT: grid: {{[1-9][0-9]+}} blocks x 1 chunks
func.func @reverse_row_scans(%x: memref<8192x768xf32>, %out: memref<8192x768xf32>) {
  sweep.scan ins(%x : memref<8192x768xf32>) outs(%out : memref<8192x768xf32>) dim = 1 reverse
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.scan in @column_scans: commutative, partial (f32)
// CHECK-NEXT: kernel columns:
// CHECK-NEXT: kept: [8192]
// CHECK-NEXT: folded: [768]
func.func @column_scans(%x: memref<768x8192xf32>, %out: memref<768x8192xf32>) {
  sweep.scan ins(%x : memref<768x8192xf32>) outs(%out : memref<768x8192xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.scan in @short_row_scans:
// CPU-NEXT:   kernel packed:
// CPU:        vector: 2 slabs of 3 rows of 1 columns
// GPU-NEXT:   kernel slabs:
func.func @short_row_scans(%x: memref<100000x3xf32>) {
  sweep.scan ins(%x : memref<100000x3xf32>) outs(%x : memref<100000x3xf32>) dim = 1
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.scan in @few_column_scans:
// CPU-NEXT:   kernel packed:
// CPU:        vector: 1 slabs of 2 rows of 3 columns
// GPU-NEXT:   kernel staged:
// GPU:        workgroup: 3 teams of 64 threads
func.func @few_column_scans(%x: memref<100000x3xf32>) {
  sweep.scan ins(%x : memref<100000x3xf32>) outs(%x : memref<100000x3xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}

// CHECK-LABEL: sweep.reduce in @dynamic: commutative, partial (f32)
// CHECK-NEXT: each call chooses one of
// CHECK-DAG:  kernel rows:
// CHECK-DAG:  kernel columns:
// CHECK-DAG:  kernel strided:
func.func @dynamic(%x: memref<?x?xf32, strided<[?, ?], offset: ?>>, %out: memref<?xf32>) {
  sweep.reduce ins(%x : memref<?x?xf32, strided<[?, ?], offset: ?>>) outs(%out : memref<?xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}
