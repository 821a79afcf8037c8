// Only the order of the operands makes this argmax give the first of equals.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [1,5,5,3] | FileCheck %s --check-prefix=SMALL
// SMALL: = 1{{$}}

// RUN: %run %t.so --check --input 300007=1,70003:5,70004:5,70100:5,299999:5 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: = 70003{{$}}

func.func @argmax(%x: tensor<?xf32>) -> tensor<index> {
  %out = tensor.empty() : tensor<index>
  %at = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<index>) dims = [0]
    map (%value: f32) {
      %i = sweep.index 0 : index
      sweep.yield %value, %i : f32, index
    }
    combine (%l: f32, %li: index, %r: f32, %ri: index) {
      %right = arith.cmpf ogt, %r, %l : f32
      %value = arith.select %right, %r, %l : f32
      %i = arith.select %right, %ri, %li : index
      sweep.yield %value, %i : f32, index
    }
    finalize (%value: f32, %i: index) {
      sweep.yield %i : index
    }
  return %at : tensor<index>
}
