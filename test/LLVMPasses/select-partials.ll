; RUN: %sweep_opt_llvm -passes=sweep-select-partials -S %s -pass-remarks=sweep \
; RUN:   -pass-remarks-missed=sweep 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

target datalayout = "e-i64:64-A5"

declare void @keep(ptr addrspace(5))

; REMARK-COUNT-2: a stack slot of 16 bytes became values
; CHECK-LABEL: @through_casts(
; CHECK-NOT: alloca
; CHECK: select i1 %{{.*}}, double %{{[xy]}}, double %{{[xy]}}
; CHECK-NOT: load
; CHECK: ret double
define double @through_casts(i1 %c, double %x, double %y) {
  %a = alloca { i64, { double } }, addrspace(5)
  %b = alloca [16 x i8], align 8, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  %a.flat = addrspacecast ptr addrspace(5) %a to ptr
  %b.flat = addrspacecast ptr addrspace(5) %b to ptr
  %a.value = getelementptr i8, ptr %a.flat, i64 8
  %b.value = getelementptr i8, ptr %b.flat, i64 8
  store double %x, ptr %a.value
  store double %y, ptr %b.value
  %merged = select i1 %c, ptr %a.flat, ptr %b.flat
  %field = getelementptr i8, ptr %merged, i64 8
  %value = load double, ptr %field
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  ret double %value
}

; The other pointer may be invalid when it is not chosen.
; REMARK: a stack slot of 4 bytes became values
; CHECK-LABEL: @slot_or_memory(
; CHECK-NOT: {{alloca|load}}
; CHECK: br i1
; CHECK: load i32
; CHECK: phi i32 {{.*}}%x
define i32 @slot_or_memory(i1 %c, i32 %x, ptr addrspace(5) %other) {
  %a = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %merged = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %other
  %value = load i32, ptr addrspace(5) %merged
  ret i32 %value
}

; REMARK: a merged stack slot stays, because its address escapes
; REMARK: a merged stack slot stays, because an access is volatile or atomic
; REMARK: a merged stack slot stays, because it is indexed by a variable
; REMARK: a merged stack slot stays, because its address is compared
; CHECK-LABEL: @declined(
; CHECK-COUNT-4: alloca
; CHECK-COUNT-4: select i1 %c, ptr
define i1 @declined(i1 %c, i32 %i, ptr addrspace(5) %other) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %d = alloca [4 x i32], addrspace(5)
  %e = alloca i32, addrspace(5)
  %escapes = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %other
  call void @keep(ptr addrspace(5) %escapes)
  %watched = select i1 %c, ptr addrspace(5) %b, ptr addrspace(5) %other
  store volatile i32 1, ptr addrspace(5) %watched
  %array = select i1 %c, ptr addrspace(5) %d, ptr addrspace(5) %other
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 1, ptr addrspace(5) %element
  %compared = select i1 %c, ptr addrspace(5) %e, ptr addrspace(5) %other
  %same = icmp eq ptr addrspace(5) %compared, %other
  ret i1 %same
}
