// RUN: sweep-opt %s --split-input-file --verify-diagnostics

func.func @no_fields(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{'combine' yields 0 fields, but a partial has 1 to 16}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine () { sweep.yield }
  return
}

// -----

func.func @too_many_fields(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{'combine' yields 17 fields, but a partial has 1 to 16}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: i8) {
      sweep.yield %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l, %l
          : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
    }
  return
}

// -----

func.func @field_type(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{'combine' yields 'f128'; expected i1 to i128}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f128, %r: f128) { sweep.yield %l : f128 }
  return
}

// -----

func.func @partial_size(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{has a partial of 129 bytes, but the limit is 128}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%v: vector<16xf64>, %b: i8) { sweep.yield %v, %b : vector<16xf64>, i8 }
  return
}

// -----

func.func @combine_arguments(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-error @below {{'combine' takes ('f32'); expected ('f32', 'f32')}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @missing_map(%x: tensor<4x8xf16>, %out: tensor<4xf32>) {
  // expected-error @below {{needs a 'map' region to turn ('f16') into ('f32')}}
  sweep.reduce ins(%x : tensor<4x8xf16>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @missing_finalize(%x: tensor<4x8xf32>, %out: tensor<4xf16>) {
  // expected-error @below {{needs a 'finalize' region to turn ('f32') into ('f16')}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf16>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @map_arguments(%x: tensor<4x8xf16>, %out: tensor<4xf32>) {
  // expected-error @below {{'map' takes ('f32'); expected ('f16')}}
  sweep.reduce ins(%x : tensor<4x8xf16>) outs(%out : tensor<4xf32>) dims = [1]
    map (%a: f32) { sweep.yield %a : f32 }
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @map_yield(%x: tensor<4x8xf16>, %out: tensor<4xf32>) {
  sweep.reduce ins(%x : tensor<4x8xf16>) outs(%out : tensor<4xf32>) dims = [1]
    // expected-error @below {{gives ('f16'), but 'map' must give ('f32')}}
    map (%a: f16) { sweep.yield %a : f16 }
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @finalize_yield(%x: tensor<4x8xf32>, %out: tensor<4xf16>) {
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf16>) dims = [1]
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
    // expected-error @below {{gives ('f32'), but 'finalize' must give ('f16')}}
    finalize (%a: f32) { sweep.yield %a : f32 }
  return
}

// -----

func.func @wrong_terminator(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    // expected-error @below {{cannot end 'map'; use sweep.yield}}
    map (%a: f32) { llvm.unreachable }
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @reads_an_array(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %table: memref<f32>) {
  // expected-note @below {{in this sweep.reduce}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      // expected-error @below {{cannot appear in 'combine', which holds only scalar ops, scf.if and cf.assert}}
      %entry = memref.load %table[] : memref<f32>
      sweep.yield %l : f32
    }
  return
}

// -----

func.func @side_effect(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  // expected-note @below {{in this sweep.reduce}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      // expected-error @below {{cannot appear in 'combine'}}
      vector.print %l : f32
      sweep.yield %l : f32
    }
  return
}

// -----

func.func @loop(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %n: index) {
  // expected-note @below {{in this sweep.reduce}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      // expected-error @below {{cannot appear in 'combine'}}
      scf.for %i = %n to %n step %n {}
      sweep.yield %l : f32
    }
  return
}

// -----

func.func @index_out_of_range(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    map (%a: f32) {
      // expected-error @below {{dimension 2 is out of range for rank 2}}
      %i = sweep.index 2 : index
      sweep.yield %a : f32
    }
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}

// -----

func.func @index_in_combine(%x: tensor<4x8xf32>, %out: tensor<4xf32>) {
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      // expected-error @below {{must be in the 'map' region of a reduce or scan}}
      %i = sweep.index 0 : index
      sweep.yield %l : f32
    }
  return
}

// -----

func.func @index_alone() {
  // expected-error @below {{must be in the 'map' region of a reduce or scan}}
  %i = sweep.index 0 : index
  return
}

// -----

func.func @yield_alone() {
  // expected-error @below {{expects parent op to be one of}}
  sweep.yield
}
