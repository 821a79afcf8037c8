func.func @weighted(%x: tensor<?x?xi8>, %rows: tensor<?x1xi32>, %columns: tensor<?xi32>) -> tensor<i64> {
  %out = tensor.empty() : tensor<i64>
  %sum = sweep.reduce ins(%x, %rows, %columns : tensor<?x?xi8>, tensor<?x1xi32>, tensor<?xi32>)
                      outs(%out : tensor<i64>) dims = [0, 1]
    map (%a: i8, %row: i32, %column: i32) {
      %wide = arith.extsi %a : i8 to i32
      %weight = arith.muli %row, %column : i32
      %product = arith.muli %wide, %weight : i32
      %term = arith.extsi %product : i32 to i64
      sweep.yield %term : i64
    }
    combine (%l: i64, %r: i64) {
      %both = arith.addi %l, %r : i64
      sweep.yield %both : i64
    }
  return %sum : tensor<i64>
}
