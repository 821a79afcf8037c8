// RUN: sweep-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// The first field is still folded, but no longer allocated or stored.
// CHECK-LABEL: func @unused_result(
// CHECK-NOT:  tensor.empty() : tensor<8xf32>
// CHECK:      %[[SCAN:.*]] = sweep.scan {{.*}} outs(%{{[^ ]*}} : tensor<8xi32>)
// CHECK:      finalize (%{{.*}}: f32, %[[KEPT:.*]]: i32) {
// CHECK-NEXT:   sweep.yield %[[KEPT]] : i32
// CHECK:      return %[[SCAN]]
func.func @unused_result(%x: tensor<8xf32>, %y: tensor<8xi32>) -> tensor<8xi32> {
  %unused = tensor.empty() : tensor<8xf32>
  %both:2 = sweep.scan ins(%x, %y : tensor<8xf32>, tensor<8xi32>)
                       outs(%unused, %y : tensor<8xf32>, tensor<8xi32>) dim = 0
    combine (%lx: f32, %ly: i32, %rx: f32, %ry: i32) {
      sweep.yield %lx, %ry : f32, i32
    }
  return %both#1 : tensor<8xi32>
}

// CHECK-LABEL: func @unused_result_loses_its_map_and_code(
// CHECK:      outs(%{{[^ ]*}} : tensor<4x1xf32>) dims = [1]
// CHECK-SAME: indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, 0)>]{{$}}
// CHECK:      finalize
// CHECK-NEXT:   %[[ROOT:.*]] = math.sqrt
// CHECK-NEXT:   sweep.yield %[[ROOT]] : f32
func.func @unused_result_loses_its_map_and_code(%x: tensor<4x8xf32>, %a: tensor<4xf32>, %b: tensor<4x1xf32>) -> tensor<4x1xf32> {
  %both:2 = sweep.reduce ins(%x : tensor<4x8xf32>) outs(%a, %b : tensor<4xf32>, tensor<4x1xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, 0)>]
    combine (%l: f32, %r: f32) {
      sweep.yield %l : f32
    }
    finalize (%value: f32) {
      %log = math.log %value : f32
      %root = math.sqrt %value : f32
      sweep.yield %log, %root : f32, f32
    }
  return %both#1 : tensor<4x1xf32>
}

// CHECK-LABEL: func @unused_op(
// CHECK-NEXT: return
func.func @unused_op(%x: tensor<8xf32>) {
  %first = sweep.scan ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// CHECK-LABEL: func @writing_a_memref_is_a_use(
// CHECK-NEXT: sweep.scan
func.func @writing_a_memref_is_a_use(%x: memref<8xf32>) {
  sweep.scan ins(%x : memref<8xf32>) outs(%x : memref<8xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// CHECK-LABEL: func @unpack_of_make(
// CHECK-NEXT: return %arg0, %arg1
func.func @unpack_of_make(%set: i1, %x: f32) -> (i1, f32) {
  %p = sweep.partial.make %set, (%x) : !sweep.partial<f32>
  %parts:2 = sweep.partial.unpack %p : !sweep.partial<f32>
  return %parts#0, %parts#1 : i1, f32
}

// CHECK-LABEL: func @make_of_unpack(
// CHECK:      %[[SWAPPED:.*]] = sweep.partial.make
// CHECK-NEXT: return %arg0, %[[SWAPPED]]
func.func @make_of_unpack(%p: !sweep.partial<f32, f32>) -> (!sweep.partial<f32, f32>, !sweep.partial<f32, f32>) {
  %set, %a, %b = sweep.partial.unpack %p : !sweep.partial<f32, f32>
  %same = sweep.partial.make %set, (%a, %b) : !sweep.partial<f32, f32>
  %swapped = sweep.partial.make %set, (%b, %a) : !sweep.partial<f32, f32>
  return %same, %swapped : !sweep.partial<f32, f32>, !sweep.partial<f32, f32>
}
