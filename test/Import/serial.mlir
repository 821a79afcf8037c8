// RUN: sweep-opt %s --sweep-import --verify-diagnostics | FileCheck %s
// RUN: not sweep-opt %s --sweep-import=strict 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not sweep-opt %s --sweep-pipeline=strict 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not sweep-compile %s --strict --emit plan 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: not sweep-run %s --strict --device host --entry decay 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: sweep-compile %s --entry decay --target cuda:sm_90 --emit plan 2>&1 | FileCheck %s --check-prefix=PLAN

// STRICT: serial.mlir:[[@LINE+6]]:8: error: this body cannot be regrouped: the accumulator passes through both
// PLAN: kernel serial
// CHECK-LABEL: func @decay(
// CHECK: sweep.reduce {{.*}} serial
func.func @decay(%x: tensor<8xf32>, %out: tensor<f32>, %rate: f32) -> tensor<f32> {
  // expected-remark @below {{runs in order, one thread for each output: the accumulator passes through both 'arith.mulf' and 'arith.addf'}}
  %y = linalg.reduce ins(%x : tensor<8xf32>) outs(%out : tensor<f32>) dimensions = [0]
    (%in: f32, %acc: f32) {
      %less = arith.mulf %acc, %rate : f32
      // expected-note @below {{see this part of the body}}
      %sum = arith.addf %less, %in : f32
      linalg.yield %sum : f32
    }
  return %y : tensor<f32>
}

// CHECK-LABEL: func @doubling(
// CHECK: sweep.reduce {{.*}} serial
func.func @doubling(%x: tensor<8xi32>, %out: tensor<i32>) -> tensor<i32> {
  // expected-remark @below {{'arith.addi' takes the accumulator in a way that is not known to be associative}}
  %y = linalg.reduce ins(%x : tensor<8xi32>) outs(%out : tensor<i32>) dimensions = [0]
    (%in: i32, %acc: i32) {
      // expected-note @below {{see this part}}
      %twice = arith.addi %acc, %acc : i32
      %sum = arith.addi %twice, %in : i32
      linalg.yield %sum : i32
    }
  return %y : tensor<i32>
}

// CHECK-LABEL: func @narrowed(
// CHECK: sweep.reduce {{.*}} serial
func.func @narrowed(%x: tensor<8xf16>, %out: tensor<f32>) -> tensor<f32> {
  // expected-remark @below {{the accumulator is rounded on its way}}
  %y = linalg.reduce ins(%x : tensor<8xf16>) outs(%out : tensor<f32>) dimensions = [0]
    (%in: f16, %acc: f32) {
      // expected-note @below {{see this part}}
      %narrow = arith.truncf %acc : f32 to f16
      %sum = arith.addf %narrow, %in : f16
      %wide = arith.extf %sum : f16 to f32
      linalg.yield %wide : f32
    }
  return %y : tensor<f32>
}

// Each order alone would do.
// CHECK-LABEL: func @two_orders(
// CHECK: sweep.reduce {{.*}} serial
func.func @two_orders(%x: tensor<8xi32>, %out: tensor<i32>) -> tensor<i32> {
  // expected-remark @below {{a choice depends on more than how each accumulator compares with its element}}
  %y = linalg.reduce ins(%x : tensor<8xi32>) outs(%out : tensor<i32>) dimensions = [0]
    (%in: i32, %acc: i32) {
      %signed = arith.cmpi sgt, %in, %acc : i32
      // expected-note @below {{see this part}}
      %unsigned = arith.cmpi ugt, %in, %acc : i32
      %wins = arith.ori %signed, %unsigned : i1
      %best = arith.select %wins, %in, %acc : i32
      linalg.yield %best : i32
    }
  return %y : tensor<i32>
}
