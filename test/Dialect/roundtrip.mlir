// RUN: sweep-opt %s --mlir-print-local-scope | sweep-opt --mlir-print-local-scope | FileCheck %s
// RUN: sweep-opt %s --mlir-print-op-generic | sweep-opt --mlir-print-local-scope | FileCheck %s
// RUN: sweep-opt %s --emit-bytecode | sweep-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @all_regions(
// CHECK-SAME: %[[X:.*]]: tensor<?x?xf16>, %[[MEAN:.*]]: tensor<?x1xf32>, %[[OUT:.*]]: tensor<?xindex>)
// CHECK-NEXT: sweep.reduce ins(%[[X]], %[[MEAN]] : tensor<?x?xf16>, tensor<?x1xf32>) outs(%[[OUT]] : tensor<?xindex>) dims = [1] commutative{{$}}
// CHECK-NEXT: map (%{{.*}}: f16, %[[M:.*]]: f32) {
// CHECK-NEXT:   %[[I:.*]] = sweep.index 1 : index
// CHECK-NEXT:   sweep.yield %[[M]], %[[I]] : f32, index
// CHECK:      combine (%[[L:.*]]: f32, %{{.*}}: index, %{{.*}}: f32, %[[RI:.*]]: index) {
// CHECK-NEXT:   sweep.yield %[[L]], %[[RI]] : f32, index
// CHECK:      finalize (%{{.*}}: f32, %[[AT:.*]]: index) {
// CHECK-NEXT:   sweep.yield %[[AT]] : index
func.func @all_regions(%x: tensor<?x?xf16>, %mean: tensor<?x1xf32>, %out: tensor<?xindex>) -> tensor<?xindex> {
  %at = sweep.reduce ins(%x, %mean : tensor<?x?xf16>, tensor<?x1xf32>)
                     outs(%out : tensor<?xindex>) dims = [1] commutative
    map (%a: f16, %m: f32) {
      %i = sweep.index 1 : index
      sweep.yield %m, %i : f32, index
    }
    combine (%l: f32, %li: index, %r: f32, %ri: index) {
      sweep.yield %l, %ri : f32, index
    }
    finalize (%value: f32, %i: index) {
      sweep.yield %i : index
    }
  return %at : tensor<?xindex>
}

// CHECK-LABEL: func @clauses_in_any_order(
// CHECK-SAME: %[[INIT:[^ ]*]]: tensor<8xi32>, %[[ZERO:.*]]: i32)
// CHECK-NEXT: sweep.scan {{.*}} dim = 1 init(%[[INIT]] : tensor<8xi32>) neutral(%[[ZERO]] : i32)
// CHECK-SAME: indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>]
// CHECK-SAME: commutative exclusive reverse attributes {note = "kept"}
func.func @clauses_in_any_order(%x: tensor<4x8xi32>, %out: tensor<8x4xi32>, %init: tensor<8xi32>, %zero: i32) -> tensor<8x4xi32> {
  %sums = sweep.scan ins(%x : tensor<4x8xi32>) outs(%out : tensor<8x4xi32>) dim = 1
      reverse neutral(%zero : i32) exclusive indexing_maps = [affine_map<(i, j) -> (j, i)>]
      commutative init(%init : tensor<8xi32>) attributes {note = "kept"}
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return %sums : tensor<8x4xi32>
}

// CHECK-LABEL: func @memrefs_have_no_results(
// CHECK-NEXT: {{^ *}}sweep.reduce ins(%{{.*}} : memref<2x?x4xi128, strided<[?, -4, 1], offset: ?>>) outs(%{{.*}} : memref<1x?x1xi128>) dims = [2, 0]{{$}}
func.func @memrefs_have_no_results(%x: memref<2x?x4xi128, strided<[?, -4, 1], offset: ?>>, %out: memref<1x?x1xi128>) {
  sweep.reduce ins(%x : memref<2x?x4xi128, strided<[?, -4, 1], offset: ?>>)
               outs(%out : memref<1x?x1xi128>) dims = [2, 0]
    combine (%l: i128, %r: i128) {
      sweep.yield %r : i128
    }
  return
}

// CHECK-LABEL: func @elementwise_tuple(
// CHECK-NEXT: %{{.*}}:2 = sweep.reduce {{.*}} outs(%{{.*}} : tensor<3xcomplex<f32>>, tensor<3xvector<4xf32>>) dims = []{{$}}
func.func @elementwise_tuple(%z: tensor<3xcomplex<f32>>, %v: tensor<3xvector<4xf32>>) -> tensor<3xcomplex<f32>> {
  %both:2 = sweep.reduce ins(%z, %v : tensor<3xcomplex<f32>>, tensor<3xvector<4xf32>>)
                         outs(%z, %v : tensor<3xcomplex<f32>>, tensor<3xvector<4xf32>>) dims = []
    combine (%lz: complex<f32>, %lv: vector<4xf32>, %rz: complex<f32>, %rv: vector<4xf32>) {
      sweep.yield %lz, %rv : complex<f32>, vector<4xf32>
    }
  return %both#0 : tensor<3xcomplex<f32>>
}

// CHECK-LABEL: func @partials(
// CHECK-SAME: %[[SET:.*]]: i1, %[[X:.*]]: f64, %[[GLOBAL:.*]]: !llvm.ptr<1>, %[[SHARED:.*]]: !llvm.ptr<3>, %[[I:.*]]: i64)
// CHECK-NEXT: %[[A:.*]] = sweep.partial.make %[[SET]], (%[[X]], %[[I]]) : !sweep.partial<f64, i64>
// CHECK-NEXT: %[[B:.*]] = sweep.partial.load %[[GLOBAL]][%[[I]]] : !sweep.partial<f64, i64>, !llvm.ptr<1>
// CHECK-NEXT: %[[C:.*]] = sweep.partial.combine %[[A]], %[[B]] : !sweep.partial<f64, i64> {
// CHECK:      sweep.partial.store %[[C]], %[[SHARED]][%[[I]]] capacity 8 : !sweep.partial<f64, i64>, !llvm.ptr<3>
// CHECK-NEXT: sweep.partial.unpack %[[C]] : !sweep.partial<f64, i64>
func.func @partials(%set: i1, %x: f64, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %i: i64) {
  %a = sweep.partial.make %set, (%x, %i) : !sweep.partial<f64, i64>
  %b = sweep.partial.load %global[%i] : !sweep.partial<f64, i64>, !llvm.ptr<1>
  %c = sweep.partial.combine %a, %b : !sweep.partial<f64, i64> {
  ^bb0(%l: f64, %li: i64, %r: f64, %ri: i64):
    sweep.yield %l, %ri : f64, i64
  }
  sweep.partial.store %c, %shared[%i] capacity 8 : !sweep.partial<f64, i64>, !llvm.ptr<3>
  %parts:3 = sweep.partial.unpack %c : !sweep.partial<f64, i64>
  return
}

// CHECK-LABEL: func @broadcast_index(
// CHECK-NEXT: sweep.broadcast_index %arg0 + %arg1 extents [%arg2, %arg3] strides [%arg4, %arg5]
func.func @broadcast_index(%base: i64, %delta: i32, %rows: i64, %columns: i64, %down: i64, %across: i64) {
  %offset = sweep.broadcast_index %base + %delta extents [%rows, %columns] strides [%down, %across]
  return
}
