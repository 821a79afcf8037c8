!view = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @view(%x: !view) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : !view
  %columns = memref.dim %x, %c1 : !view
  %y = memref.alloc(%rows, %columns) : memref<?x?xi32>
  memref.copy %x, %y : !view to memref<?x?xi32>
  return %y : memref<?x?xi32>
}

func.func @i1(%x: tensor<?xi1>) -> tensor<?xi1> {
  return %x : tensor<?xi1>
}

func.func @i100(%x: tensor<i100>) -> tensor<i100> {
  return %x : tensor<i100>
}

func.func @f16(%x: tensor<?x?xf16>) -> tensor<?x?xf16> {
  return %x : tensor<?x?xf16>
}

func.func @f64(%x: tensor<f64>) -> tensor<f64> {
  return %x : tensor<f64>
}

func.func @c64(%x: tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>> {
  return %x : tensor<?xcomplex<f32>>
}
