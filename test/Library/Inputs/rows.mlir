!view = memref<?xi32, strided<[?], offset: ?>>

func.func @row_sums(%x: tensor<?x3xi32>, %init: i32) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x3xi32>
  %out = tensor.empty(%rows) : tensor<?xi32>
  %sums = sweep.reduce ins(%x : tensor<?x3xi32>) outs(%out : tensor<?xi32>) dims = [1]
                       init(%init : i32)
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return %sums : tensor<?xi32>
}

func.func @prefix_sums(%x: !view, %out: !view) {
  sweep.scan ins(%x : !view) outs(%out : !view) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  return
}
