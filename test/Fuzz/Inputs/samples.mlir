// Ops that front ends emit around reductions, and that no other sample has.

func.func @reshaped(%x: tensor<4x6xf32>) -> tensor<1x8xf32> {
  %shape = tosa.const_shape {values = dense<[8, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %shape : (tensor<4x6xf32>, !tosa.shape<2>) -> tensor<8x3xf32>
  %t = tosa.transpose %r {perms = array<i32: 1, 0>} : (tensor<8x3xf32>) -> tensor<3x8xf32>
  %y = tosa.reduce_min %t {axis = 0 : i32} : (tensor<3x8xf32>) -> tensor<1x8xf32>
  return %y : tensor<1x8xf32>
}

func.func @joined(%x: tensor<?x6xi32>) -> tensor<?x1xf32> {
  %c = tosa.concat %x, %x {axis = 1 : i32} : (tensor<?x6xi32>, tensor<?x6xi32>) -> tensor<?x12xi32>
  %f = tosa.cast %c : (tensor<?x12xi32>) -> tensor<?x12xf32>
  %y = tosa.reduce_product %f {axis = 1 : i32} : (tensor<?x12xf32>) -> tensor<?x1xf32>
  return %y : tensor<?x1xf32>
}

func.func @masked(%x: tensor<5x6xf32>, %limit: tensor<1x6xf32>) -> (tensor<5x1xi1>, tensor<5xi32>) {
  %above = tosa.greater %x, %limit : (tensor<5x6xf32>, tensor<1x6xf32>) -> tensor<5x6xi1>
  %any = tosa.reduce_any %above {axis = 1 : i32} : (tensor<5x6xi1>) -> tensor<5x1xi1>
  %kept = tosa.select %above, %limit, %x : (tensor<5x6xi1>, tensor<1x6xf32>, tensor<5x6xf32>) -> tensor<5x6xf32>
  %clamped = tosa.clamp %kept {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<5x6xf32>) -> tensor<5x6xf32>
  %at = tosa.argmax %clamped {axis = 1 : i32, nan_mode = IGNORE} : (tensor<5x6xf32>) -> tensor<5xi32>
  return %any, %at : tensor<5x1xi1>, tensor<5xi32>
}

func.func @padded(%x: tensor<?x4xf32>, %zero: f32, %out: tensor<6xf32>) -> tensor<6xf32> {
  %p = tensor.pad %x low[0, 1] high[2, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x4xf32> to tensor<?x6xf32>
  %y = linalg.reduce { arith.maximumf } ins(%p : tensor<?x6xf32>) outs(%out : tensor<6xf32>) dimensions = [0]
  return %y : tensor<6xf32>
}

func.func @looped(%x: tensor<8x4xi32>, %out: tensor<i32>, %count: index) -> tensor<i32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %out) -> tensor<i32> {
    %row = tensor.extract_slice %x[%i, 0] [1, 4] [1, 1] : tensor<8x4xi32> to tensor<4xi32>
    %next = linalg.dot ins(%row, %row : tensor<4xi32>, tensor<4xi32>) outs(%sum : tensor<i32>) -> tensor<i32>
    scf.yield %next : tensor<i32>
  }
  return %y : tensor<i32>
}

func.func @mapped(%x: memref<?x4xf32>, %y: memref<?x4xf32>, %v: memref<4xf32>, %out: memref<?xf32>) {
  linalg.map { arith.mulf } ins(%x, %x : memref<?x4xf32>, memref<?x4xf32>) outs(%y : memref<?x4xf32>)
  linalg.softmax dimension(1) ins(%y : memref<?x4xf32>) outs(%x : memref<?x4xf32>)
  linalg.matvec ins(%x, %v : memref<?x4xf32>, memref<4xf32>) outs(%out : memref<?xf32>)
  return
}

func.func @constants(%x: tensor<3xi32>) -> tensor<1xi32> {
  %c = "tosa.const"() <{values = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %ones = arith.constant dense<1> : tensor<3xi32>
  %a = arith.addi %c, %ones : tensor<3xi32>
  %b = tosa.sub %x, %a : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %y = tosa.reduce_sum %b {axis = 0 : i32} : (tensor<3xi32>) -> tensor<1xi32>
  return %y : tensor<1xi32>
}

func.func @sliced(%x: tensor<4x6xf32>) -> tensor<4x9xf32> {
  %start = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %part = tosa.slice %x, %start, %size : (tensor<4x6xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
  %y = tosa.tile %part, %size : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x9xf32>
  return %y : tensor<4x9xf32>
}

func.func @bordered(%x: tensor<4xf32>, %value: tensor<1xf32>) -> tensor<7xf32> {
  %border = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.pad %x, %border, %value : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<7xf32>
  return %y : tensor<7xf32>
}

func.func @product(%x: tensor<2x3x4xf32>, %y: tensor<2x4x5xf32>) -> tensor<2x3x5xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %z = tosa.matmul %x, %y, %zero, %zero : (tensor<2x3x4xf32>, tensor<2x4x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3x5xf32>
  return %z : tensor<2x3x5xf32>
}

func.func @pooled(%x: tensor<1x4x4x3xf32>) -> tensor<1x2x2x3xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x3xf32>) -> tensor<1x2x2x3xf32>
  return %y : tensor<1x2x2x3xf32>
}

func.func @gathered(%x: tensor<2x5x3xi32>, %at: tensor<2x4xi32>) -> tensor<2x4x3xi32> {
  %flipped = tosa.reverse %x {axis = 1 : i32} : (tensor<2x5x3xi32>) -> tensor<2x5x3xi32>
  %y = tosa.gather %flipped, %at : (tensor<2x5x3xi32>, tensor<2x4xi32>) -> tensor<2x4x3xi32>
  return %y : tensor<2x4x3xi32>
}

func.func @generated(%size: index, %x: tensor<2xf32>, %flag: i1) -> tensor<?xf32> {
  %iota = tensor.generate %size {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    %f = arith.sitofp %n : i32 to f32
    tensor.yield %f : f32
  } : tensor<?xf32>
  %patched = tensor.insert_slice %x into %iota[1] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %y = arith.select %flag, %iota, %patched : tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @contracted(%x: tensor<3x4xf16>, %y: tensor<4xf16>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %z = linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>]
    ins(%x, %y : tensor<3x4xf16>, tensor<4xf16>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  %e = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%z : tensor<3xf32>) outs(%out : tensor<3xf32>) -> tensor<3xf32>
  return %e : tensor<3xf32>
}
