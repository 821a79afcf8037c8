; RUN: sweep-spirv-test %s | FileCheck %s
; RUN: sweep-spirv-test %s --emit=asm | FileCheck %s --check-prefix=ASM

; ASM: Version: 1.3
; ASM-NOT: OpExtension
; ASM-DAG: OpExecutionMode %offsets LocalSize 64 1 1
; ASM-DAG: OpExecutionMode %offsets SubgroupSize 32
; ASM-DAG: OpExecutionMode %offsets ContractionOff
; ASM-DAG: OpDecorate %workgroup_memory_shared Alignment 16

; PoCL gives each workgroup its own copy only if the name starts with the kernel's.
; CHECK: @workgroup_memory.shared = {{.*}}addrspace(3) global [32 x i8] undef, align 16
@scratch = internal addrspace(3) global [16 x bfloat] undef, align 16

; CHECK-LABEL: @offsets(
; CHECK-SAME: ptr addrspace(1) %in, i64 [[IN_OFFSET:%[0-9]+]], ptr addrspace(1) %out, i64 [[OUT_OFFSET:%[0-9]+]], i64 %n)
; CHECK: [[IN:%.*]] = getelementptr i8, ptr addrspace(1) %in, i64 [[IN_OFFSET]]
; CHECK: [[OUT:%.*]] = getelementptr i8, ptr addrspace(1) %out, i64 [[OUT_OFFSET]]
; CHECK: load i64, ptr addrspace(1) [[IN]]
; CHECK: = add i64
; CHECK: store i64 {{.*}}, ptr addrspace(1) [[OUT]]
define spir_kernel void @offsets(ptr addrspace(1) align 64 %in, ptr addrspace(1) %out, i64 %n)
    !reqd_work_group_size !{i32 64, i32 1, i32 1} !intel_reqd_sub_group_size !{i32 32} {
  %x = load i64, ptr addrspace(1) %in
  %sum = call i64 @helper(i64 %x, i64 %n)
  store i64 %sum, ptr addrspace(1) %out
  ret void
}

define i64 @helper(i64 %x, i64 %y) noinline {
  %sum = add nsw i64 %x, %y
  ret i64 %sum
}

; ASM-LABEL: %workgroup_memory = OpFunction
; ASM: OpStore
; ASM: OpControlBarrier
; ASM: OpLoad
; ASM: OpGroupNonUniformShuffleXor
define spir_kernel void @workgroup_memory(ptr addrspace(1) %out, i32 %x) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(3) @scratch, i64 %id
  store i32 %x, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 3)
  %second = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @scratch, i64 4)
  %other = call spir_func i32 @_Z21sub_group_shuffle_xorij(i32 %second, i32 1)
  store i32 %other, ptr addrspace(1) %out
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i32 @_Z21sub_group_shuffle_xorij(i32, i32)
