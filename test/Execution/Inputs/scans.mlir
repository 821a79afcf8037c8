func.func @count(%x: memref<?xi1>, %out: memref<?xi32>) {
  sweep.scan ins(%x : memref<?xi1>) outs(%out : memref<?xi32>) dim = 0
    map (%flag: i1) {
      %one = arith.extui %flag : i1 to i32
      sweep.yield %one : i32
    }
    combine (%l: i32, %r: i32) {
      %c = arith.addi %l, %r : i32
      sweep.yield %c : i32
    }
  return
}

func.func @float_sums(%x: memref<?xf32>, %out: memref<?xf32>) {
  sweep.scan ins(%x : memref<?xf32>) outs(%out : memref<?xf32>) dim = 0
    combine (%l: f32, %r: f32) {
      %c = arith.addf %l, %r : f32
      sweep.yield %c : f32
    }
  return
}

func.func @in_place(%x: memref<?xi8>) {
  sweep.scan ins(%x : memref<?xi8>) outs(%x : memref<?xi8>) dim = 0
    combine (%l: i8, %r: i8) {
      %c = arith.addi %l, %r : i8
      sweep.yield %c : i8
    }
  return
}

func.func @middle(%x: memref<?x?x?xi8>, %out: memref<?x?x?xi8>) {
  sweep.scan ins(%x : memref<?x?x?xi8>) outs(%out : memref<?x?x?xi8>) dim = 1
    combine (%l: i8, %r: i8) {
      %c = arith.addi %l, %r : i8
      sweep.yield %c : i8
    }
  return
}
