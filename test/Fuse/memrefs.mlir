// DEFINE: %{check} = FileCheck %s --implicit-check-not=sweep.reduce
// RUN: sweep-opt %s --sweep-import --sweep-fuse | %{check} --check-prefixes=CHECK,MAY
// RUN: sweep-opt %s --sweep-import --sweep-fuse=checked-overlap | %{check} --check-prefixes=CHECK,CHECKED

!array = memref<64xf32>

// The two arguments may share memory.
// CHECK-LABEL: func @to_argument(
// MAY: sweep.reduce {{.*}} dims = []
// CHECKED-NOT: memref.alloc
// CHECK: sweep.reduce {{.*}} dims = [0]
func.func @to_argument(%x: !array, %out: memref<f32>, %zero: f32) {
  %squares = memref.alloc() : !array
  linalg.square ins(%x : !array) outs(%squares : !array)
  linalg.fill ins(%zero : f32) outs(%out : memref<f32>)
  linalg.reduce { arith.addf } ins(%squares : !array) outs(%out : memref<f32>) dimensions = [0]
  memref.dealloc %squares : !array
  return
}

// CHECK-LABEL: func @norm(
// CHECK-NEXT: %[[NORM:.*]] = memref.alloc() : memref<f32>
// CHECK-NEXT: sweep.reduce {{.*}} outs(%[[NORM]] :
// CHECK: arith.mulf
// CHECK: math.sqrt
func.func @norm(%x: !array, %zero: f32) -> memref<f32> {
  %squares = memref.alloc() : !array
  %sum = memref.alloc() : memref<f32>
  linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
  linalg.square ins(%x : !array) outs(%squares : !array)
  linalg.reduce { arith.addf } ins(%squares : !array) outs(%sum : memref<f32>) dimensions = [0]
  %norm = memref.alloc() : memref<f32>
  linalg.sqrt ins(%sum : memref<f32>) outs(%norm : memref<f32>)
  return %norm : memref<f32>
}

// CHECK-LABEL: func @overwritten_between(
// CHECK: sweep.reduce {{.*}} dims = []
// CHECK: memref.copy
// CHECK: sweep.reduce {{.*}} dims = [0]
func.func @overwritten_between(%x: !array, %a: !array, %b: !array, %zero: f32) -> memref<f32> {
  %squares = memref.alloc() : !array
  %sum = memref.alloc() : memref<f32>
  linalg.square ins(%x : !array) outs(%squares : !array)
  memref.copy %a, %b : !array to !array
  linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
  linalg.reduce { arith.addf } ins(%squares : !array) outs(%sum : memref<f32>) dimensions = [0]
  return %sum : memref<f32>
}

// CHECK-LABEL: func @freed_between(
// CHECK: sweep.reduce {{.*}} dims = []
// CHECK: memref.dealloc
// CHECK: sweep.reduce {{.*}} dims = [0]
func.func @freed_between(%x: !array, %zero: f32) -> memref<f32> {
  %squares = memref.alloc() : !array
  %sum = memref.alloc() : memref<f32>
  linalg.square ins(%x : !array) outs(%squares : !array)
  memref.dealloc %x : !array
  linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
  linalg.reduce { arith.addf } ins(%squares : !array) outs(%sum : memref<f32>) dimensions = [0]
  return %sum : memref<f32>
}
