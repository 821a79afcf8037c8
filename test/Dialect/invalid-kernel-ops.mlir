// RUN: sweep-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{a partial cannot hold 'tensor<4xf32>'; expected i1 to i128}}
func.func private @array_field(!sweep.partial<tensor<4xf32>>)

// -----

// expected-error @below {{a partial cannot hold 'vector<3xf32>'}}
func.func private @odd_lanes(!sweep.partial<f32, vector<3xf32>>)

// -----

func.func @make_types(%set: i1, %x: f64) {
  // expected-error @below {{fields have the partial's types}}
  %p = "sweep.partial.make"(%set, %x) : (i1, f64) -> !sweep.partial<f32>
  return
}

// -----

func.func @unpack_types(%p: !sweep.partial<f32>) {
  // expected-error @below {{fields have the partial's types}}
  %set, %x = "sweep.partial.unpack"(%p) : (!sweep.partial<f32>) -> (i1, f64)
  return
}

// -----

func.func @combine_arguments(%p: !sweep.partial<f32>) {
  // expected-error @below {{region must take ('f32', 'f32')}}
  %c = sweep.partial.combine %p, %p : !sweep.partial<f32> {
  ^bb0(%l: f32):
    sweep.yield %l : f32
  }
  return
}

// -----

func.func @combine_yield(%p: !sweep.partial<f32>) {
  // expected-error @below {{region must end in a sweep.yield of ('f32')}}
  %c = sweep.partial.combine %p, %p : !sweep.partial<f32> {
  ^bb0(%l: f32, %r: f32):
    sweep.yield %l, %r : f32, f32
  }
  return
}

// -----

func.func @no_extents(%base: i64, %delta: i32) {
  // expected-error @below {{needs one stride for each extent, and at least one}}
  %offset = sweep.broadcast_index %base + %delta extents [] strides []
  return
}

// -----

func.func @missing_stride(%base: i64, %delta: i32, %n: i64) {
  // expected-error @below {{needs one stride for each extent}}
  %offset = sweep.broadcast_index %base + %delta extents [%n, %n] strides [%n]
  return
}

// -----

func.func @strides_outnumber_extents(%base: i64, %delta: i32, %n: i64) {
  // expected-error @below {{needs one stride for each extent}}
  %offset = sweep.broadcast_index %base + %delta extents [%n] strides [%n, %n, %n]
  return
}
