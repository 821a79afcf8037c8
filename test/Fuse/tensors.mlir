// RUN: sweep-opt %s --sweep-import --sweep-fuse --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=sweep.reduce --implicit-check-not=sweep.scan

!matrix = tensor<?x?xf32>
!row = tensor<?xf32>

// CHECK-LABEL: func @variance(
// CHECK-SAME: %[[X:[^:]*]]: tensor<?x?xf32>, %[[MEAN:[^:]*]]: tensor<?xf32>
// CHECK-NOT: tensor.empty
// CHECK: sweep.reduce ins(%[[X]], %[[MEAN]] :
// CHECK-NEXT: map (
// CHECK-NEXT: arith.subf
// CHECK-NEXT: arith.mulf
// CHECK: finalize
// CHECK-NEXT: math.sqrt
func.func @variance(%x: !matrix, %mean: !row, %out: !row, %m: index, %n: index) -> !row {
  %empty = tensor.empty(%m, %n) : !matrix
  %means = linalg.broadcast ins(%mean : !row) outs(%empty : !matrix) dimensions = [1]
  %centred = linalg.sub ins(%x, %means : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  %squares = linalg.square ins(%centred : !matrix) outs(%empty : !matrix) -> !matrix
  %sum = linalg.reduce { arith.addf } ins(%squares : !matrix) outs(%out : !row) dimensions = [1]
  %root = linalg.sqrt ins(%sum : !row) outs(%sum : !row) -> !row
  return %root : !row
}

// CHECK-LABEL: func @siblings(
// CHECK-SAME: %[[X:[^:]*]]: tensor<?x?xf32>
// CHECK: sweep.reduce ins(%[[X]] : tensor<?x?xf32>) outs(%{{[^,]*}} : tensor<?xf32>) dims = [1] {{.*}} commutative
// CHECK: combine
// CHECK-NEXT: arith.maximumf
// CHECK-NEXT: arith.minimumf
// CHECK: finalize
// CHECK-NEXT: arith.subf
func.func @siblings(%x: !matrix, %out: !row) -> !row {
  %max = linalg.reduce { arith.maximumf } ins(%x : !matrix) outs(%out : !row) dimensions = [1]
  %min = linalg.reduce { arith.minimumf } ins(%x : !matrix) outs(%out : !row) dimensions = [1]
  %range = linalg.sub ins(%max, %min : !row, !row) outs(%out : !row) -> !row
  return %range : !row
}

// CHECK-LABEL: func @other_dims(
// CHECK: sweep.reduce {{.*}} dims = [0]
// CHECK: sweep.reduce {{.*}} dims = [1]
func.func @other_dims(%x: !matrix, %out: !row) -> (!row, !row) {
  %down = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%out : !row) dimensions = [0]
  %across = linalg.reduce { arith.addf } ins(%x : !matrix) outs(%out : !row) dimensions = [1]
  return %down, %across : !row, !row
}

// The exponentials are computed twice rather than stored.
// CHECK-LABEL: func @softmax(
// CHECK-SAME: %[[X:[^:]*]]: tensor<8x64xf32>
// CHECK: %[[MAX:.*]] = sweep.reduce ins(%[[X]] :
// CHECK: %[[SUM:.*]] = sweep.reduce ins(%[[X]], %[[MAX]] :
// CHECK: sweep.reduce ins(%[[X]], %[[MAX]], %[[SUM]] : {{.*}} dims = []
func.func @softmax(%x: tensor<8x64xf32>, %out: tensor<8x64xf32>) -> tensor<8x64xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<8x64xf32>) outs(%out : tensor<8x64xf32>) -> tensor<8x64xf32>
  return %y : tensor<8x64xf32>
}

// Fusing would take each logarithm once for every column.
// CHECK-LABEL: func @costly_and_broadcast(
// CHECK: sweep.reduce {{.*}} dims = []
// CHECK: math.log
// CHECK: sweep.reduce {{.*}} dims = [1]
func.func @costly_and_broadcast(%x: !matrix, %by: !row, %out: !row) -> !row {
  %logs = linalg.log ins(%by : !row) outs(%out : !row) -> !row
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x, %logs : !matrix, !row) outs(%out : !row) {
  ^bb0(%in: f32, %log: f32, %acc: f32):
    %sum = math.fma %in, %log, %acc : f32
    linalg.yield %sum : f32
  } -> !row
  return %y : !row
}

// CHECK-LABEL: func @flattened(
// CHECK-SAME: %[[X:[^:]*]]: tensor<4x8xf32>
// CHECK: %[[FLAT:.*]] = tensor.collapse_shape %[[X]]
// CHECK: sweep.reduce ins(%[[FLAT]] :
// CHECK: math.absf
func.func @flattened(%x: tensor<4x8xf32>, %out: tensor<f32>) -> tensor<f32> {
  %sizes = linalg.abs ins(%x : tensor<4x8xf32>) outs(%x : tensor<4x8xf32>) -> tensor<4x8xf32>
  %flat = tensor.collapse_shape %sizes [[0, 1]] : tensor<4x8xf32> into tensor<32xf32>
  %sum = linalg.reduce { arith.addf } ins(%flat : tensor<32xf32>) outs(%out : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// Either extent may turn out to be 1, so the result must have no indexing maps.
// CHECK-LABEL: func @numpy_rules(
// CHECK-SAME: %[[X:[^:]*]]: tensor<?x?xf32>, %[[Y:[^:]*]]: tensor<?xf32>
// CHECK: sweep.scan ins(%[[X]], %[[Y]] : {{.*}}) dim = 1 reverse{{$}}
// CHECK: finalize
// CHECK-NEXT: math.exp
func.func @numpy_rules(%x: !matrix, %y: !row, %out: !matrix) -> !matrix {
  %products = sweep.reduce ins(%x, %y : !matrix, !row) outs(%out : !matrix) dims = []
    map (%a: f32, %b: f32) {
      %product = arith.mulf %a, %b : f32
      sweep.yield %product : f32
    }
    combine (%l: f32, %r: f32) {
      sweep.yield %r : f32
    }
  %sums = sweep.scan ins(%products : !matrix) outs(%out : !matrix) dim = 1 reverse
    combine (%l: f32, %r: f32) {
      %sum = arith.addf %l, %r : f32
      sweep.yield %sum : f32
    }
  %z = linalg.exp ins(%sums : !matrix) outs(%out : !matrix) -> !matrix
  return %z : !matrix
}
