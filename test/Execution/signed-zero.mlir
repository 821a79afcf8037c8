// `maximumf` puts +0 above -0.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [-0.0,0.0,-0.0] \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL: f32 = 0{{$}}

// RUN: %run %t.so --check --input 300007=-0.0,200001:0.0 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: f32 = 0{{$}}

// RUN: %run %t.so --check --input 300007=-0.0 \
// RUN:   | FileCheck %s --check-prefix=NEGATIVE
// NEGATIVE: f32 = -0{{$}}

func.func @max(%x: tensor<?xf32>) -> tensor<f32> {
  %out = tensor.empty() : tensor<f32>
  %max = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %c = arith.maximumf %l, %r : f32
      sweep.yield %c : f32
    }
  return %max : tensor<f32>
}
