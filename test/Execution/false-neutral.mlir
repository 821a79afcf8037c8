// No neutral element is made up. `maxnumf` would prefer any such value to NaN.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [nan,nan] | FileCheck %s --check-prefix=SMALL
// SMALL: f32 = nan

// RUN: %run %t.so --check --input 300007=nan \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: f32 = nan

// RUN: not %run %t.so --input 0=0 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: {{.*}} reduces dimension 0, which is empty, with no 'init' or 'neutral'

func.func @max(%x: tensor<?xf32>) -> tensor<f32> {
  %out = tensor.empty() : tensor<f32>
  %max = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<f32>) dims = [0]
    combine (%l: f32, %r: f32) {
      %c = arith.maxnumf %l, %r : f32
      sweep.yield %c : f32
    }
  return %max : tensor<f32>
}
