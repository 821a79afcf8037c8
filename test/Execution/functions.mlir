// RUN: split-file %s %t

// Two folds, an intermediate array, math, and a finalize.
// RUN: %run %t/logsumexp.mlir --input [[0,0,0,0],[100,-inf,-inf,-inf]] \
// RUN:   | FileCheck %s --check-prefix=LOGSUMEXP
// LOGSUMEXP: 2x1xf32 = {{\[\[}}1.38629{{[0-9]*}}], [100]]
// RUN: %run %t/logsumexp.mlir --check --input 70x1003 | FileCheck %s

// A transposing map, a constant array, and a scalar from the caller.
// RUN: %run %t/maps.mlir --check --input [[1,2,3],[4,5,6]] --input 100 \
// RUN:   | FileCheck %s --check-prefixes=MAPS,CHECK
// MAPS: 3xi32 = [141, 152, 163]

// A host loop over a slice, a copy, and a scalar result.
// RUN: %run %t/loop.mlir --check --input [9,1,1,1,1] --input 3 \
// RUN:   | FileCheck %s --check-prefixes=LOOP,CHECK
// LOOP: result 0: 4xi64 = [1, 4, 10, 20]
// LOOP: result 1: i64 = 35

// A cast to a dynamic shape, and math that is expanded for every target.
// libdevice's sine holds PTX that the simulator cannot run.
// RUN: %if !(simulated && cuda) %{ %run %t/cast.mlir --check --input [0,0,0,0] \
// RUN:   | FileCheck %s --check-prefixes=CAST,CHECK %}
// CAST: 4xf32 = [1, 2, 3, 4]

// CHECK: check: passed

//--- logsumexp.mlir
func.func @f(%x: tensor<?x?xf32>) -> tensor<?x1xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  %out = tensor.empty(%rows) : tensor<?x1xf32>
  %max = sweep.reduce ins(%x : tensor<?x?xf32>) outs(%out : tensor<?x1xf32>) dims = [1]
    combine (%l: f32, %r: f32) {
      %m = arith.maximumf %l, %r : f32
      sweep.yield %m : f32
    }
  %y = sweep.reduce ins(%x, %max : tensor<?x?xf32>, tensor<?x1xf32>)
                    outs(%out : tensor<?x1xf32>) dims = [1]
    map (%a: f32, %m: f32) {
      %d = arith.subf %a, %m : f32
      %e = math.exp %d : f32
      sweep.yield %e, %m : f32, f32
    }
    combine (%l: f32, %lm: f32, %r: f32, %rm: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s, %lm : f32, f32
    }
    finalize (%s: f32, %m: f32) {
      %log = math.log %s : f32
      %total = arith.addf %log, %m : f32
      sweep.yield %total : f32
    }
  return %y : tensor<?x1xf32>
}

//--- maps.mlir
func.func @f(%x: tensor<2x3xi32>, %bias: i32) -> tensor<3xi32> {
  %weights = arith.constant dense<[1, 10]> : tensor<2xi32>
  %out = tensor.empty() : tensor<3xi32>
  %y = sweep.reduce ins(%x, %weights : tensor<2x3xi32>, tensor<2xi32>)
                    outs(%out : tensor<3xi32>) dims = [1]
      indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>]
    map (%a: i32, %w: i32) {
      %p = arith.muli %a, %w : i32
      sweep.yield %p : i32
    }
    combine (%l: i32, %r: i32) {
      %s = arith.addi %l, %r : i32
      sweep.yield %s : i32
    }
    finalize (%s: i32) {
      %biased = arith.addi %s, %bias : i32
      sweep.yield %biased : i32
    }
  return %y : tensor<3xi32>
}

//--- loop.mlir
func.func @f(%x: tensor<5xi64>, %times: index) -> (tensor<4xi64>, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tail = tensor.extract_slice %x[1] [4] [1] : tensor<5xi64> to tensor<4xi64>
  %y = scf.for %i = %c0 to %times step %c1 iter_args(%v = %tail) -> tensor<4xi64> {
    %next = sweep.scan ins(%v : tensor<4xi64>) outs(%v : tensor<4xi64>) dim = 0
      combine (%l: i64, %r: i64) {
        %s = arith.addi %l, %r : i64
        sweep.yield %s : i64
      }
    scf.yield %next : tensor<4xi64>
  }
  %out = tensor.empty() : tensor<i64>
  %sum = sweep.reduce ins(%y : tensor<4xi64>) outs(%out : tensor<i64>) dims = [0]
    combine (%l: i64, %r: i64) {
      %s = arith.addi %l, %r : i64
      sweep.yield %s : i64
    }
  %total = tensor.extract %sum[] : tensor<i64>
  return %y, %total : tensor<4xi64>, i64
}

//--- cast.mlir
func.func @f(%x: tensor<4xf32>) -> tensor<?xf32> {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %y = sweep.scan ins(%any : tensor<?xf32>) outs(%any : tensor<?xf32>) dim = 0
    map (%a: f32) {
      %three = arith.constant 3 : i32
      %sin, %cos = math.sincos %a : f32
      %cube = math.fpowi %cos, %three : f32, i32
      %d = arith.subf %cube, %sin : f32
      sweep.yield %d : f32
    }
    combine (%l: f32, %r: f32) {
      %s = arith.addf %l, %r : f32
      sweep.yield %s : f32
    }
  return %y : tensor<?xf32>
}
