; RUN: split-file %s %t
; RUN: %sweep_opt_llvm -passes=sweep-widen-flags -S %t/valid.ll -pass-remarks=sweep \
; RUN:   -pass-remarks-missed=sweep 2> %t/remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t/remarks
; RUN: sed 's/"e-/"E-/' %t/valid.ll | %sweep_opt_llvm -passes=sweep-widen-flags -S \
; RUN:   | FileCheck %s --check-prefix=BIG
; RUN: not %sweep_opt_llvm -passes=sweep-widen-flags -S %t/invalid.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ERROR

;--- valid.ll
target datalayout = "e-i64:64"

%Marked = type { double, i8 }
%Plain = type { double, i8 }

; REMARK: covers 7 bytes of padding: nothing writes them
; CHECK-LABEL: @private_slot(
; CHECK: %[[WIDE:.*]] = zext i8 %flag to i64
; CHECK: store i64 %[[WIDE]], ptr %set
; BIG: shl i64 %{{.*}}, 56
define void @private_slot(ptr %out, double %value, i8 %flag) {
  %slot = alloca %Plain
  store double %value, ptr %slot
  %set = getelementptr i8, ptr %slot, i64 8
  store i8 %flag, ptr %set, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @slot_with_neighbour(
; CHECK: store i8 1, ptr %set
define void @slot_with_neighbour(ptr %out, i8 %tag) {
  %slot = alloca %Plain
  %tail = getelementptr i8, ptr %slot, i64 9
  store i8 %tag, ptr %tail
  %set = getelementptr i8, ptr %slot, i64 8
  store i8 1, ptr %set, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 16, i1 false)
  ret void
}

; REMARK: covers 7 bytes of padding: a whole struct is stored
; CHECK-LABEL: @whole_struct(
; CHECK: store double
; CHECK: store i64
define void @whole_struct(ptr %out, %Plain %partial) {
  store %Plain %partial, ptr %out
  ret void
}

; REMARK: covers 7 bytes of padding: the type is marked
; REMARK: covers 15 bytes of padding: the store is marked
; CHECK-LABEL: @marked(
; CHECK: store i64 1, ptr %set
; CHECK: %[[REST:.*]] = getelementptr i8, ptr %other, i32 8
; CHECK: store i64 0, ptr %[[REST]]
; CHECK: store i64 1, ptr %other
define void @marked(ptr %out, ptr %other) {
  %set = getelementptr %Marked, ptr %out, i64 0, i32 1
  store i8 1, ptr %set
  store i8 1, ptr %other, !sweep.padding !{i64 15}
  ret void
}

; REMARK: not widened, because the bytes after it may belong to another object
; REMARK: not widened, because it is volatile or atomic
; CHECK-LABEL: @declined(
; CHECK: store i8 1
; CHECK: store volatile i8 1
define void @declined(ptr %out) {
  %set = getelementptr %Plain, ptr %out, i64 0, i32 1
  store i8 1, ptr %set
  store volatile i8 1, ptr %out, !sweep.padding !{i64 7}
  ret void
}

!sweep.partials = !{!0}
!0 = !{%Marked poison}

;--- invalid.ll
; ERROR: error: {{.*}}expected !sweep.padding to hold one integer of at most 31
define void @too_wide(ptr %out) {
  store i8 1, ptr %out, !sweep.padding !{i64 32}
  ret void
}
