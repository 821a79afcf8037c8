!matrix = tensor<?x?xf32>
!row = tensor<?xf32>

// Each row's sum of squares about a given mean.
func.func @variance(%x: !matrix, %mean: !row) -> !row {
  %means = linalg.broadcast ins(%mean : !row) outs(%x : !matrix) dimensions = [1]
  %centred = linalg.sub ins(%x, %means : !matrix, !matrix) outs(%x : !matrix) -> !matrix
  %squares = linalg.square ins(%centred : !matrix) outs(%x : !matrix) -> !matrix
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%mean : !row) -> !row
  %sum = linalg.reduce { arith.addf } ins(%squares : !matrix) outs(%zeros : !row) dimensions = [1]
  return %sum : !row
}
