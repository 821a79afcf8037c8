; RUN: sweep-spirv-test %s | FileCheck %s --implicit-check-not=bfloat --implicit-check-not=half

; CHECK-LABEL: @bf16_stays_a_vector(
; CHECK: [[BITS:%.*]] = load <8 x i16>, {{.*}} align 2
; CHECK: [[WIDE:%.*]] = zext <8 x i16> [[BITS]] to <8 x i32>
; CHECK: shl <8 x i32> [[WIDE]], splat (i32 16)
; CHECK: [[SQUARE:%.*]] = fmul <8 x float>
; CHECK: add <8 x i32> {{.*}}, splat (i32 32767)
; CHECK: [[NAN:%.*]] = fcmp une <8 x float> [[SQUARE]], [[SQUARE]]
; CHECK: select <8 x i1> [[NAN]]
; CHECK: store <8 x i16>
define spir_kernel void @bf16_stays_a_vector(ptr addrspace(1) %p) {
  %x = load <8 x bfloat>, ptr addrspace(1) %p, align 2
  %square = fmul <8 x bfloat> %x, %x
  store <8 x bfloat> %square, ptr addrspace(1) %p, align 2
  ret void
}

; CHECK-LABEL: @f64_to_f16_rounds_to_odd_first(
; CHECK: [[NEAREST:%.*]] = fptrunc double %x to float
; CHECK: [[BACK:%.*]] = fpext float [[NEAREST]] to double
; CHECK: [[ERROR:%.*]] = fsub double %x, [[BACK]]
; CHECK: fcmp one double [[ERROR]], 0
; CHECK: store i16
define spir_kernel void @f64_to_f16_rounds_to_odd_first(ptr addrspace(1) %p, double %x) {
  %narrow = fptrunc double %x to half
  store half %narrow, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @maximum_keeps_nan_and_orders_zeros(
; CHECK: fcmp ogt <4 x float> %x, %y
; CHECK: fcmp ogt <4 x float> %y, %x
; CHECK: and <4 x i32>
; CHECK: select <4 x i1> {{.*}}, <4 x float> splat (float 0x7FF8000000000000)
define spir_kernel void @maximum_keeps_nan_and_orders_zeros(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load <4 x float>, ptr addrspace(1) %p
  %y = load <4 x float>, ptr addrspace(1) %q
  %max = call <4 x float> @llvm.maximum(<4 x float> %x, <4 x float> %y)
  store <4 x float> %max, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @reassoc_does_not_become_fast_math(
; CHECK: fadd float %x, %y
define spir_kernel void @reassoc_does_not_become_fast_math(ptr addrspace(1) %p, float %x, float %y) {
  %sum = fadd reassoc float %x, %y
  store float %sum, ptr addrspace(1) %p
  ret void
}
