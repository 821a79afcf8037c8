// Argmax sees subnormals, and every lane of every subgroup.

// RUN: %compile %s --with-reference -o %t.so

// RUN: %run %t.so --check --input [-1,-0.0,1.4e-45] \
// RUN:   | FileCheck %s --check-prefix=SUBNORMAL
// SUBNORMAL: = 2{{$}}

// RUN: %run %t.so --check --input 300007=-0.0,0:-1,200098:1.4e-45 \
// RUN:   | FileCheck %s --check-prefix=LARGE
// LARGE: = 200098{{$}}

// RUN: %run %t.so --check --input 128=0,98:1 | FileCheck %s --check-prefix=LANE
// LANE: = 98{{$}}

func.func @argmax(%x: tensor<?xf32>) -> tensor<index> {
  %out = tensor.empty() : tensor<index>
  %at = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<index>) dims = [0]
                     commutative
    map (%value: f32) {
      %i = sweep.index 0 : index
      sweep.yield %value, %i : f32, index
    }
    combine (%l: f32, %li: index, %r: f32, %ri: index) {
      %greater = arith.cmpf ogt, %r, %l : f32
      %equal = arith.cmpf oeq, %r, %l : f32
      %earlier = arith.cmpi ult, %ri, %li : index
      %tie = arith.andi %equal, %earlier : i1
      %right = arith.ori %greater, %tie : i1
      %value = arith.select %right, %r, %l : f32
      %i = arith.select %right, %ri, %li : index
      sweep.yield %value, %i : f32, index
    }
    finalize (%value: f32, %i: index) {
      sweep.yield %i : index
    }
  return %at : tensor<index>
}
