// RUN: sweep-opt %s --split-input-file --verify-diagnostics

func.func @no_outs(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'outs'}}
  sweep.reduce ins(%x : tensor<4xf32>) dims = []
}

// -----

func.func @serial_scan(%x: tensor<4xf32>) {
  // expected-error @below {{cannot be 'serial'; only sweep.reduce can}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0 serial
}

// -----

func.func @no_outs(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'outs'}}
  sweep.reduce ins(%x : tensor<4xf32>) dims = [0]
}

// -----

func.func @no_types(%x: tensor<4xf32>) {
  // expected-error @below {{expected ':'}}
  sweep.reduce ins(%x) outs(%x)
}

// -----

func.func @reduce_takes_dims(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'dims'}}
  sweep.reduce ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0
}

// -----

func.func @scan_takes_dim(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'dim'}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dims = [0]
}

// -----

func.func @dims_is_a_list(%x: tensor<4xf32>) {
  // expected-error @below {{expected '['}}
  sweep.reduce ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dims = 0
}

// -----

func.func @dim_is_a_number(%x: tensor<4xf32>) {
  // expected-error @below {{expected integer value}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = [0]
}

// -----

func.func @clause_twice(%x: tensor<4xf32>) {
  // expected-error @below {{has 'reverse' twice}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0 reverse reverse
}

// -----

func.func @unknown_clause(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'combine'}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0 backwards
}

// -----

func.func @segments(%x: tensor<4xf32>) {
  // expected-error @below {{does not support 'segments' yet}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0 segments(%x : tensor<4xf32>)
}

// -----

func.func @exclusive_reduce(%x: tensor<4xf32>) {
  // expected-error @below {{cannot be 'exclusive'; only sweep.scan can}}
  sweep.reduce ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dims = [] exclusive
}

// -----

func.func @reverse_reduce(%x: tensor<4xf32>) {
  // expected-error @below {{cannot be 'reverse'; only sweep.scan can}}
  sweep.reduce ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dims = [] reverse
}

// -----

func.func @no_combine(%x: tensor<4xf32>) {
  // expected-error @below {{expected 'combine'}}
  sweep.scan ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) dim = 0 finalize (%a: f32) {}
}

// -----

func.func @operand_count(%x: tensor<4x8xf32>, %out: tensor<4xf32>, %z: f32) {
  // expected-error @below {{number of operands and types do not match}}
  sweep.reduce ins(%x : tensor<4x8xf32>) outs(%out : tensor<4xf32>) dims = [1] init(%z, %z : f32)
    combine (%l: f32, %r: f32) { sweep.yield %l : f32 }
  return
}
