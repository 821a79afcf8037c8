// Strided memrefs take any view, and the two may be the same array.
!matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @row_cumsum(%x: !matrix, %sums: !matrix) {
  sweep.scan ins(%x : !matrix) outs(%sums : !matrix) dim = 1
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return
}
