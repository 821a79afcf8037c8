// RUN: sweep-opt %s --split-input-file --verify-diagnostics

func.func @no_inputs(%out: tensor<f32>) {
  // expected-error @below {{has 0 inputs, but takes 1 to 16}}
  "sweep.reduce"(%out) <{dims = array<i64>, operandSegmentSizes = array<i32: 0, 1, 0, 0>}> ({}, {
  ^bb0(%l: f32, %r: f32):
    sweep.yield %l : f32
  }, {}) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

!t = memref<f32>
func.func @too_many_outputs(%x: !t) {
  // expected-error @below {{has 17 outputs, but takes 1 to 16}}
  sweep.reduce ins(%x : !t) outs(%x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x
                                 : !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) dims = []
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @unranked(%x: tensor<*xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{must be variadic of ranked tensor or strided memref}}
  sweep.reduce ins(%x : tensor<*xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @not_strided(%x: memref<4x8xf32, affine_map<(i, j) -> (i floordiv 2, j)>>, %out: memref<4xf32>) {
  // expected-error @below {{input 0 is not strided}}
  sweep.reduce ins(%x : memref<4x8xf32, affine_map<(i, j) -> (i floordiv 2, j)>>) outs(%out : memref<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @init_not_strided(%x: memref<4x8xf32>, %out: memref<4xf32>, %init: memref<4xf32, affine_map<(i) -> (i floordiv 2)>>) {
  // expected-error @below {{init 0 is not strided}}
  sweep.reduce ins(%x : memref<4x8xf32>) outs(%out : memref<4xf32>) dims = [1]
               init(%init : memref<4xf32, affine_map<(i) -> (i floordiv 2)>>)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @mixed(%x: memref<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{mixes tensors and memrefs: input 0 is 'memref<4x8xf32>'}}
  sweep.reduce ins(%x : memref<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @wide_integer(%x: tensor<4x8xi129>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'i129'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xi129>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @signed_integer(%x: tensor<4x8xsi32>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'si32'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xsi32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @wide_float(%x: tensor<4x8xf80>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'f80'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xf80>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @narrow_complex(%x: tensor<4x8xcomplex<f16>>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'complex<f16>'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xcomplex<f16>>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @odd_vector(%x: tensor<4x8xvector<3xf32>>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'vector<3xf32>'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xvector<3xf32>>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @bool_vector(%x: tensor<4x8xvector<4xi1>>, %out: tensor<4xf32>) {
  // expected-error @below {{input 0 has elements of 'vector<4xi1>'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xvector<4xi1>>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @map_count(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{has 3 indexing maps; expected one for each input, then optionally one for each output}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @map_rank(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{indexing map of input 0 must go from 2 dimensions to 2}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i)>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @map_arithmetic(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{indexing map of input 0 is not a projected permutation}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i + j, j)>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @output_map_uses_reduced(%x: tensor<4x8xf32>, %out: tensor<4x8xf32>) {
  // expected-error @below {{indexing map of output 0 uses reduced dimension 1}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @output_map_omits_kept(%x: tensor<4x8xf32>, %out: tensor<f32>) {
  // expected-error @below {{indexing map of output 0 omits dimension 0}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<f32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @no_extent(%x: tensor<4xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{has no operand that gives dimension 1 its extent}}
  sweep.reduce ins(%x : tensor<4xf32>) outs(%out : tensor<4xf32>) dims = [1]
      indexing_maps = [affine_map<(i, j) -> (i)>]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @rank_limit(%x: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{has rank 13, but the limit is 12}}
  sweep.reduce ins(%x : tensor<1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @dim_too_large(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{dimension 2 is out of range for rank 2}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [2]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @dim_negative(%x: tensor<4x8xf32>, %out: tensor<4x8xf32>) {
  // expected-error @below {{dimension -1 is out of range for rank 2}}
  sweep.scan ins(%x : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) dim = -1
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @dim_twice(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{lists dimension 1 twice}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1, 1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @reduce_output_rank(%x: tensor<4x8xf32>, %out: tensor<f32>) {
  // expected-error @below {{output 0 has rank 0; expected 2 or 1}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<f32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @scan_output_rank(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{output 0 has rank 1; expected 2}}
  sweep.scan ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dim = 1
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @init_rank(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %init: tensor<1x4x1xf32>) {
  // expected-error @below {{init 0 has rank 3; expected 2 or 1}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
               init(%init : tensor<1x4x1xf32>)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @inputs_disagree(%x0: tensor<4x8xf32>, %x1: tensor<7xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{input 1 has extent 7 along its dimension 0; expected 8 or 1}}
  sweep.reduce ins(%x0, %x1 : tensor<4x8xf32>, tensor<7xf32>) outs(%out : tensor<4xf32>) dims = [1]
    map (%a: f32, %b: f32) { sweep.yield %a : f32 }
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @output_extent(%x: tensor<4x8xf32>, %out: tensor<5xf32>) {
  // expected-error @below {{output 0 has extent 5 along its dimension 0; expected 4}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<5xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @outputs_do_not_broadcast(%x: tensor<4x8xf32>, %out: tensor<1xf32>) {
  // expected-error @below {{output 0 has extent 1 along its dimension 0; expected 4}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<1xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @kept_as_one(%x: tensor<4x8xf32>, %out: tensor<4x8xf32>) {
  // expected-error @below {{output 0 has extent 8 along its dimension 1; expected 1}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @init_extent(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %init: tensor<3xf32>) {
  // expected-error @below {{init 0 has extent 3 along its dimension 0; expected 4}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
               init(%init : tensor<3xf32>)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @init_type(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %init: f64) {
  // expected-error @below {{'init' must hold ('f32'), as scalars or one for each slice}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1] init(%init : f64)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @init_unranked(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %init: tensor<*xf32>) {
  // expected-error @below {{'init' must hold ('f32')}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
               init(%init : tensor<*xf32>)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @neutral_array(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{'neutral' must be the scalars ('f32')}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
               neutral(%out : tensor<4xf32>)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @exclusive_from_nothing(%x: tensor<4x8xf32>, %out: tensor<4x8xf32>) {
  // expected-error @below {{is exclusive, so it needs 'init' or 'neutral' for its first output}}
  sweep.scan ins(%x : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) dim = 1 exclusive
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @serial_from_nothing(%x: tensor<8xf32>, %out: tensor<f32>) {
  // expected-error @below {{is serial, so it needs 'init' and cannot be 'commutative'}}
  sweep.reduce ins(%x : tensor<8xf32>) outs(%out : tensor<f32>) dims = [0] serial
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}
