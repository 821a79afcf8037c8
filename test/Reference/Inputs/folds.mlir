func.func @norms(%x: tensor<3x5x7xf32>, %weights: tensor<5x1xf32>) -> tensor<5xf32> {
  %out = tensor.empty() : tensor<5xf32>
  %norms = sweep.reduce ins(%x, %weights : tensor<3x5x7xf32>, tensor<5x1xf32>)
                        outs(%out : tensor<5xf32>) dims = [0, 2]
    map (%a: f32, %w: f32) {
      %square = arith.mulf %a, %a : f32
      %weighted = arith.mulf %square, %w : f32
      sweep.yield %weighted : f32
    }
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
    finalize (%sum: f32) {
      %root = math.sqrt %sum : f32
      sweep.yield %root : f32
    }
  return %norms : tensor<5xf32>
}

func.func @sums_below(%x: tensor<?x?xi32>, %init: tensor<?xi32>) -> tensor<?x?xi32> {
  %sums = sweep.scan ins(%x : tensor<?x?xi32>) outs(%x : tensor<?x?xi32>) dim = 0
                     init(%init : tensor<?xi32>) exclusive reverse
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return %sums : tensor<?x?xi32>
}

func.func @column_argmax(%x: tensor<9x4xi32>) -> tensor<4xindex> {
  %out = tensor.empty() : tensor<4xindex>
  %at = sweep.reduce ins(%x : tensor<9x4xi32>) outs(%out : tensor<4xindex>) dims = [1]
                     indexing_maps = [affine_map<(i, j) -> (j, i)>]
    map (%value: i32) {
      %i = sweep.index 1 : index
      sweep.yield %value, %i : i32, index
    }
    combine (%l: i32, %li: index, %r: i32, %ri: index) {
      %right = arith.cmpi sgt, %r, %l : i32
      %value = arith.select %right, %r, %l : i32
      %i = arith.select %right, %ri, %li : index
      sweep.yield %value, %i : i32, index
    }
    finalize (%value: i32, %i: index) {
      sweep.yield %i : index
    }
  return %at : tensor<4xindex>
}

func.func @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %out = tensor.empty() : tensor<f32>
  %sum = sweep.reduce ins(%x : tensor<?xf32>) outs(%out : tensor<f32>) dims = [0]
                      neutral(%zero : f32)
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %sum : tensor<f32>
}
