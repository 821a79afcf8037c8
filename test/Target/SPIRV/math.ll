; RUN: sweep-spirv-test %s --emit=asm | FileCheck %s

; CHECK-LABEL: %libm = OpFunction
; CHECK: OpExtInst %float {{%.*}} erf %x
; CHECK: OpExtInst %double {{%.*}} erf
; CHECK: OpExtInst %double {{%.*}} atan2 {{%.*}} %y
define spir_kernel void @libm(ptr addrspace(1) %p, float %x, double %y) {
  %single = call float @erff(float %x)
  %wide = fpext float %single to double
  %double = call double @erf(double %wide)
  %angle = call double @atan2(double %double, double %y)
  store double %angle, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: %only_trigonometry_goes_by_lane = OpFunction
; CHECK: OpExtInst %v2float {{%.*}} exp
; CHECK: OpExtInst %v2float {{%.*}} pown
; CHECK-COUNT-2: OpExtInst %float {{%.*}} sin
; CHECK: OpExtInst %v2float {{%.*}} rint
define spir_kernel void @only_trigonometry_goes_by_lane(ptr addrspace(1) %p, i32 %n) {
  %x = load <2 x float>, ptr addrspace(1) %p
  %exp = call <2 x float> @llvm.exp(<2 x float> %x)
  %power = call <2 x float> @llvm.powi(<2 x float> %exp, i32 %n)
  %sine = call <2 x float> @llvm.sin(<2 x float> %power)
  %even = call <2 x float> @llvm.roundeven(<2 x float> %sine)
  store <2 x float> %even, ptr addrspace(1) %p
  ret void
}

declare float @erff(float)
declare double @erf(double)
declare double @atan2(double, double)
