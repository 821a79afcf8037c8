// RUN: sweep-opt %s --sweep-bufferize | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=memref.alloc

// CHECK-LABEL: func @outs_is_written_in_place(
// CHECK-SAME: %[[X:.*]]: memref<4x8xf32>, %[[INIT:.*]]: memref<4xf32>
// CHECK:      %[[OUT:.*]] = memref.alloc() {{.*}} memref<4xf32>
// CHECK:      sweep.reduce ins(%[[X]] : {{.*}}) outs(%[[OUT]] : {{.*}}) dims = [1] init(%[[INIT]] : memref<4xf32>) commutative
// CHECK:      return %[[OUT]]
func.func @outs_is_written_in_place(%x: tensor<4x8xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %out = tensor.empty() : tensor<4xf32>
  %first = sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
                        init(%init : tensor<4xf32>) commutative
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return %first : tensor<4xf32>
}

// An argument gives only its shape: a fresh array takes its place, uncopied.
// CHECK-LABEL: func @arguments_are_never_written(
// CHECK-SAME: %[[X:[^:]*]]: memref<?xf32>
// CHECK:      %[[OUT:.*]] = memref.alloc(
// CHECK:      sweep.scan ins(%[[X]] : {{.*}}) outs(%[[OUT]] : {{.*}}) dim = 0 reverse
// CHECK:      return %[[OUT]]
func.func @arguments_are_never_written(%x: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %last = sweep.scan ins(%x : tensor<?xf32>) outs(%out : tensor<?xf32>) dim = 0 reverse
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return %last : tensor<?xf32>
}

// CHECK-LABEL: func @two_outs_from_one_empty(
// CHECK-COUNT-2: memref.alloc
// CHECK:      outs({{(%alloc, %alloc_0|%alloc_0, %alloc)}} :
func.func @two_outs_from_one_empty(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %out = tensor.empty() : tensor<8xf32>
  %both:2 = sweep.scan ins(%x, %x : tensor<8xf32>, tensor<8xf32>)
                       outs(%out, %out : tensor<8xf32>, tensor<8xf32>) dim = 0
    combine (%la: f32, %lb: f32, %ra: f32, %rb: f32) { sweep.yield %la, %rb : f32, f32 }
  return %both#0, %both#1 : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func @live_outs_is_kept(
// CHECK:      %[[FIRST:.*]] = memref.alloc
// CHECK:      sweep.scan {{.*}} outs(%[[FIRST]] :
// CHECK:      %[[SECOND:.*]] = memref.alloc
// CHECK:      sweep.scan {{.*}} outs(%[[SECOND]] :
// CHECK:      return %[[FIRST]], %[[SECOND]]
func.func @live_outs_is_kept(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %out = tensor.empty() : tensor<8xf32>
  %first = sweep.scan ins(%x : tensor<8xf32>) outs(%out : tensor<8xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  %second = sweep.scan ins(%x : tensor<8xf32>) outs(%first : tensor<8xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %r : f32 }
  return %first, %second : tensor<8xf32>, tensor<8xf32>
}
