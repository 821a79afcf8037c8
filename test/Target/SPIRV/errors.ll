; RUN: split-file %s %t
; RUN: not sweep-spirv-test %t/division.ll 2>&1 | FileCheck %t/division.ll
; RUN: not sweep-spirv-test %t/conversion.ll 2>&1 | FileCheck %t/conversion.ll
; RUN: not sweep-spirv-test %t/quad.ll 2>&1 | FileCheck %t/quad.ll
; RUN: not sweep-spirv-test %t/external.ll 2>&1 | FileCheck %t/external.ll
; RUN: not sweep-spirv-test %t/signature.ll 2>&1 | FileCheck %t/signature.ll
; RUN: not sweep-spirv-test %t/intrinsic.ll 2>&1 | FileCheck %t/intrinsic.ll
; RUN: not sweep-spirv-test %t/atomic.ll 2>&1 | FileCheck %t/atomic.ll
; RUN: not sweep-spirv-test %t/parameter.ll 2>&1 | FileCheck %t/parameter.ll
; RUN: not sweep-spirv-test %t/global.ll 2>&1 | FileCheck %t/global.ll
; RUN: not sweep-spirv-test %t/recursion.ll 2>&1 | FileCheck %t/recursion.ll
; RUN: not sweep-spirv-test %t/empty.ll 2>&1 | FileCheck %t/empty.ll

;--- division.ll
; CHECK: does not support 'sdiv' of type (i128, i128) -> i128, in kernel 'k'
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i128, ptr addrspace(1) %p
  %q = sdiv i128 7, %x
  store i128 %q, ptr addrspace(1) %p
  ret void
}

;--- conversion.ll
; CHECK: does not support 'sitofp' of type (i128) -> float
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i128, ptr addrspace(1) %p
  %f = sitofp i128 %x to float
  store float %f, ptr addrspace(1) %p
  ret void
}

;--- quad.ll
; CHECK: does not support 'load' of type (ptr addrspace(1)) -> fp128
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load fp128, ptr addrspace(1) %p
  %y = fadd fp128 %x, %x
  store fp128 %y, ptr addrspace(1) %p
  ret void
}

;--- external.ll
; CHECK: does not support 'mystery' of type () -> void
declare void @mystery()
define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @mystery()
  ret void
}

;--- signature.ll
; CHECK: does not support 'erff' of type (i32) -> float
declare float @erff(i32)
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = call float @erff(i32 1)
  store float %x, ptr addrspace(1) %p
  ret void
}

;--- intrinsic.ll
; CHECK: does not support 'llvm.trap'
define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @llvm.trap()
  ret void
}

;--- atomic.ll
; CHECK: does not support 'atomicrmw add' of type (ptr addrspace(1), i8) -> i8
define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i8 1 monotonic
  ret void
}

;--- parameter.ll
; CHECK: does not support a parameter of type i128
define spir_kernel void @k(ptr addrspace(1) %p, i128 %x) {
  ret void
}

;--- global.ll
; CHECK: does not support global 'table', which is not uninitialised workgroup memory
@table = global i32 0
define spir_kernel void @k(ptr addrspace(1) %p) {
  store volatile i32 1, ptr @table
  ret void
}

;--- recursion.ll
; CHECK: does not support function 'f', which cannot be inlined
define void @f(ptr addrspace(1) %p) {
  %x = load volatile i1, ptr addrspace(1) %p
  br i1 %x, label %again, label %exit
again:
  call void @f(ptr addrspace(1) %p)
  store volatile i8 0, ptr addrspace(1) %p
  br label %exit
exit:
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @f(ptr addrspace(1) %p)
  ret void
}

;--- empty.ll
; CHECK: does not support a module without kernels
