// RUN: sweep-opt %s --sweep-schedule --split-input-file --verify-diagnostics

func.func @tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{is on tensors; run sweep-bufferize first}}
  %first = sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return %first : tensor<4xf32>
}

// -----

func.func @empty(%x: memref<3x0xf32>, %out: memref<3xf32>) {
  // expected-error @below {{reduces dimension 1, which is empty, with no 'init' or 'neutral'}}
  sweep.reduce ins(%x : memref<3x0xf32>) outs(%out : memref<3xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @too_large(%x: memref<1099511627777xi8>, %out: memref<i8>) {
  // expected-error @below {{spans more than the limit of 2^38 elements}}
  sweep.reduce ins(%x : memref<1099511627777xi8>) outs(%out : memref<i8>) dims = [0]
    combine (%l: i8, %r: i8) { sweep.yield %l : i8 }
  return
}

// -----

module @nested {
  // expected-error @below {{the name @sweep_plan is reserved}}
  llvm.func @sweep_plan(i32)

  func.func @dynamic(%x: memref<?xf32>) {
    sweep.scan ins(%x : memref<?xf32>) outs(%x : memref<?xf32>) dim = 0
      combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
    return
  }
}

// -----

func.func @far(%x: memref<3xf32, strided<[1], offset: 9223372036854775807>>, %out: memref<f32>) {
  // expected-error @below {{input 0 has an offset or stride beyond any address}}
  sweep.reduce ins(%x : memref<3xf32, strided<[1], offset: 9223372036854775807>>) outs(%out : memref<f32>) dims = [0]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}
