// RUN: %if ocml %{ sweep-compile %s --target hip:gfx1100 --emit llvm \
// RUN:   | FileCheck %s --implicit-check-not=__ocml --implicit-check-not=__oclc %}
// CHECK: define amdgpu_kernel

// RUN: env ROCM_PATH=%t.none not sweep-compile %s --target hip:gfx1100 --emit llvm 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSING
// MISSING: error: tanh_f64 needs ROCm's device libraries, but {{.*}}; set ROCM_PATH

func.func @f(%x: memref<1024xf64>, %y: memref<f64>) {
  sweep.reduce ins(%x : memref<1024xf64>) outs(%y : memref<f64>) dims = [0]
    map (%a: f64) {
      %t = math.tanh %a : f64
      sweep.yield %t : f64
    }
    combine (%l: f64, %r: f64) {
      %s = arith.addf %l, %r : f64
      sweep.yield %s : f64
    }
  return
}
