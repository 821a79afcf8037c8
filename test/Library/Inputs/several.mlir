// Writes %early first, so a refused call that has launched anything shows.
func.func @several(%early: memref<?xi32>, %x: tensor<?xi32>, %y: tensor<?xi32>)
    -> tensor<?xi32> {
  %seven = arith.constant 7 : i32
  linalg.fill ins(%seven : i32) outs(%early : memref<?xi32>)
  %sums = sweep.scan ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) dim = 0
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
  %offset = arith.constant dense<100> : tensor<i32>
  %z = sweep.scan ins(%sums, %y, %offset : tensor<?xi32>, tensor<?xi32>, tensor<i32>)
                  outs(%x : tensor<?xi32>) dim = 0
    map (%a: i32, %b: i32, %c: i32) {
      %ab = arith.addi %a, %b : i32
      %abc = arith.addi %ab, %c : i32
      sweep.yield %abc : i32
    }
    combine (%l: i32, %r: i32) {
      %m = arith.maxsi %l, %r : i32
      sweep.yield %m : i32
    }
  return %z : tensor<?xi32>
}

func.func @sized(%size: index) -> tensor<?xi32> {
  %any = tensor.empty(%size) : tensor<?xi32>
  return %any : tensor<?xi32>
}
