; RUN: sweep-spirv-test %s --emit=asm | FileCheck %s

; Scope 1 is the device. Semantics are 768 (workgroup and global memory) plus
; 2 (acquire), 4 (release) or 8 (both).

; CHECK: [[RELAXED:%.*]] = OpConstantNull %uint

; CHECK-LABEL: %spin = OpFunction
; CHECK: %wait = OpLabel
; CHECK: OpAtomicLoad %ulong {{%.*}} %uint_1 [[RELAXED]]
; CHECK: OpBranchConditional {{%.*}} %wait
; CHECK: OpMemoryBarrier %uint_1 %uint_770
; CHECK: OpAtomicStore {{%.*}} %uint_1 %uint_772 %uint_7
define spir_kernel void @spin(ptr addrspace(1) %flag, ptr addrspace(1) %done) {
  br label %wait
wait:
  %seen = load atomic i64, ptr addrspace(1) %flag syncscope("device") monotonic, align 8
  %unset = icmp eq i64 %seen, 0
  br i1 %unset, label %wait, label %exit
exit:
  fence syncscope("device") acquire
  store atomic i32 7, ptr addrspace(1) %done syncscope("device") release, align 4
  ret void
}

; CHECK-LABEL: %ticket = OpFunction
; CHECK: [[TICKET:%.*]] = OpAtomicIAdd %uint {{%.*}} %uint_1 %uint_776 %uint_5
; CHECK: OpAtomicOr %uint {{%.*}} %uint_2 [[RELAXED]] [[TICKET]]
define spir_kernel void @ticket(ptr addrspace(1) %counter, ptr addrspace(1) %bits) {
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 5 syncscope("device") acq_rel
  %old = atomicrmw or ptr addrspace(1) %bits, i32 %ticket syncscope("workgroup") monotonic
  ret void
}
