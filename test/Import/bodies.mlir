// RUN: sweep-opt %s --sweep-import --verify-diagnostics | FileCheck %s --implicit-check-not=linalg.

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// CHECK-LABEL: func @splits_map_from_combine(
// CHECK-SAME: %[[X:.*]]: tensor<?x?xbf16>, %[[OUT:.*]]: tensor<?xf32>)
// CHECK: sweep.reduce ins(%[[X]] : {{.*}}) outs(%[[OUT]] : {{.*}}) dims = [1] init(%[[OUT]] : {{.*}} commutative
// CHECK-NEXT: map (%[[A:.*]]: bf16)
// CHECK-NEXT: %[[WIDE:.*]] = arith.extf %[[A]]
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf %[[WIDE]]
// CHECK-NEXT: sweep.yield %[[NEGATED]]
// CHECK: combine (%[[L:.*]]: f32, %[[R:.*]]: f32)
// CHECK-NEXT: arith.addf %[[L]], %[[R]] : f32
func.func @splits_map_from_combine(%x: tensor<?x?xbf16>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %y = linalg.reduce ins(%x : tensor<?x?xbf16>) outs(%out : tensor<?xf32>) dimensions = [1]
    (%in: bf16, %acc: f32) {
      %wide = arith.extf %in : bf16 to f32
      %less = arith.subf %acc, %wide : f32
      linalg.yield %less : f32
    }
  return %y : tensor<?xf32>
}

// A partial sum may overflow where the running one does not.
// CHECK-LABEL: func @drops_overflow_flags(
// CHECK: init(%{{.*}} : i32)
// CHECK: arith.addi %{{[^ ]*}}, %{{[^ ]*}} : i32
func.func @drops_overflow_flags(%x: tensor<8xi32>, %start: i32) -> tensor<i32> {
  %empty = tensor.empty() : tensor<i32>
  %out = linalg.fill ins(%start : i32) outs(%empty : tensor<i32>) -> tensor<i32>
  %y = linalg.reduce ins(%x : tensor<8xi32>) outs(%out : tensor<i32>) dimensions = [0]
    (%in: i32, %acc: i32) {
      %sum = arith.addi %acc, %in overflow<nsw> : i32
      linalg.yield %sum : i32
    }
  return %y : tensor<i32>
}

// The third field marks a NaN, after which the index no longer changes.
// CHECK-LABEL: func @argmax_stops_at_nan(
// CHECK-NOT: serial
// CHECK: sweep.index 1
// CHECK: combine (%{{.*}}: f32, %{{.*}}: index, %{{.*}}: f32, %{{.*}}: f32, %{{.*}}: index, %{{.*}}: f32)
// CHECK: finalize
func.func @argmax_stops_at_nan(%x: tensor<4x8xf32>, %v: tensor<4xf32>, %at: tensor<4xindex>) -> tensor<4xindex> {
  %y:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<4x8xf32>) outs(%v, %at : tensor<4xf32>, tensor<4xindex>) {
  ^bb0(%in: f32, %best: f32, %where: index):
    %j = linalg.index 1 : index
    %max = arith.maximumf %in, %best : f32
    %wins = arith.cmpf ogt, %in, %best : f32
    %index = arith.select %wins, %j, %where : index
    linalg.yield %max, %index : f32, index
  } -> (tensor<4xf32>, tensor<4xindex>)
  return %y#1 : tensor<4xindex>
}

// CHECK-LABEL: func @filled_buffer(
// CHECK-SAME: %[[START:[^:]*]]: f32)
// CHECK-NEXT: sweep.reduce {{.*}} init(%[[START]] : f32)
func.func @filled_buffer(%x: memref<4x8xf32>, %out: memref<4xf32>, %start: f32) {
  linalg.fill ins(%start : f32) outs(%out : memref<4xf32>)
  linalg.reduce { arith.mulf } ins(%x : memref<4x8xf32>) outs(%out : memref<4xf32>) dimensions = [1]
  return
}

// The store may be to the same memory, so the fill says nothing.
// CHECK-LABEL: func @fill_then_store(
// CHECK: sweep.reduce outs(%[[OUT:[^ ]*]] : memref<4xf32>) dims = []
// CHECK: memref.store
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: sweep.reduce ins(%[[OUT]] : {{.*}}) outs(%[[COPY]] : {{.*}}) dims = []
// CHECK: sweep.reduce {{.*}} outs(%[[OUT]] : {{.*}}) dims = [1] init(%[[COPY]] :
// CHECK: memref.dealloc %[[COPY]]
func.func @fill_then_store(%x: memref<4x8xf32>, %out: memref<4xf32>, %other: memref<f32>, %start: f32) {
  linalg.fill ins(%start : f32) outs(%out : memref<4xf32>)
  memref.store %start, %other[] : memref<f32>
  linalg.reduce { arith.mulf } ins(%x : memref<4x8xf32>) outs(%out : memref<4xf32>) dimensions = [1]
  return
}
