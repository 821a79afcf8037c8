; RUN: sweep-spirv-test %s | FileCheck %s
; RUN: sweep-spirv-test %s --emit=asm | FileCheck %s --check-prefix=ASM

; CHECK-LABEL: @odd_length(
; CHECK: load <16 x float>
; CHECK: getelementptr i8, {{.*}}, i64 64
; CHECK: load <2 x float>
; CHECK: getelementptr i8, {{.*}}, i64 72
; CHECK: load float
; CHECK: fneg <16 x float>
; CHECK: fneg <2 x float>
; CHECK: fneg float
; ASM-LABEL: %odd_length = OpFunction
; ASM-COUNT-3: OpStore {{.*}} Aligned|Nontemporal 4
define spir_kernel void @odd_length(ptr addrspace(1) %p) {
  %x = load <19 x float>, ptr addrspace(1) %p, align 4
  %negated = fneg <19 x float> %x
  store <19 x float> %negated, ptr addrspace(1) %p, align 4, !nontemporal !{i32 1}
  ret void
}

; Lane 1 of a packed vector starts at byte 3, not at byte 4.
; CHECK-LABEL: @packed_lanes(
; CHECK: load i32
; CHECK: lshr i64 {{.*}}, 24
define spir_kernel void @packed_lanes(ptr addrspace(1) %p, i64 %i) {
  %x = load <2 x i24>, ptr addrspace(1) %p
  %index = and i64 %i, 1
  %lane = extractelement <2 x i24> %x, i64 %index
  store i24 %lane, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @constant_mask(
; CHECK: store i8 13,
define spir_kernel void @constant_mask(ptr addrspace(1) %p) {
  store <4 x i1> <i1 1, i1 0, i1 1, i1 1>, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @masked_store(
; CHECK: br i1
; CHECK: store i32 4,
; CHECK: br i1
; CHECK: store i32 9,
define spir_kernel void @masked_store(ptr addrspace(1) %p) {
  %x = load <2 x i32>, ptr addrspace(1) %p
  %mask = icmp slt <2 x i32> %x, zeroinitializer
  call void @llvm.masked.store(<2 x i32> <i32 4, i32 9>, ptr addrspace(1) align 4 %p, <2 x i1> %mask)
  ret void
}

; CHECK-LABEL: @struct_keeps_its_padding(
; CHECK: select i1 {{.*}}, i8 {{.*}}, i8 1
; CHECK: select i1 {{.*}}, double {{.*}}, double 2.0
; CHECK: store volatile i8
; CHECK: store volatile double {{.*}}
; ASM-LABEL: %struct_keeps_its_padding = OpFunction
; ASM: OpPtrAccessChain {{.*}} %ulong_8
define spir_kernel void @struct_keeps_its_padding(ptr addrspace(1) %p, i64 %n) {
  %old = load volatile {i8, {double}}, ptr addrspace(1) %p
  %keep = icmp eq i64 %n, 0
  %new = select i1 %keep, {i8, {double}} %old, {i8, {double}} {i8 1, {double} {double 2.0}}
  store volatile {i8, {double}} %new, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @frozen_poison_is_defined(
; CHECK: phi i32 [ 0, %entry ]
; CHECK-NOT: freeze
define spir_kernel void @frozen_poison_is_defined(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %previous = phi i32 [ poison, %entry ], [ %x, %loop ]
  %x = load volatile i32, ptr addrspace(1) %p
  %frozen = freeze i32 %previous
  %same = icmp eq i32 %x, %frozen
  br i1 %same, label %exit, label %loop
exit:
  ret void
}
