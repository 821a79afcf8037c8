; RUN: %sweep_opt_llvm -passes=sweep-expand-broadcast -mtriple=x86_64 -S %s \
; RUN:   -pass-remarks=sweep -pass-remarks-missed=sweep 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: %sweep_opt_llvm -passes=sweep -mtriple=spirv64 -S %s \
; RUN:   | FileCheck %s --check-prefix=NARROW --implicit-check-not=i128

declare void @use(i64)

; The inverse is of a frozen divisor of at least 1, so it cannot trap.
; REMARK-COUNT-2: a division became a multiplication in 64 bits
; CHECK-LABEL: @shared(
; CHECK: %[[D:.*]] = freeze i64 %d
; CHECK: call i64 @llvm.umax.i64(i64 %[[D]], i64 1)
; CHECK: {{^}}loop:
; CHECK-NOT: {{udiv|urem}}
; CHECK: mul i128
; CHECK-NOT: {{udiv|urem|mul i128}}
; CHECK: br i1 %more
; NARROW-LABEL: @shared(
; NARROW: @llvm.ctlz.i64
define void @shared(ptr %in, i64 %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %n = load volatile i64, ptr %in
  %quotient = udiv i64 %n, %d
  %remainder = urem i64 %n, %d
  call void @use(i64 %quotient)
  call void @use(i64 %remainder)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A loop that may be short divides as before in its first iterations.
; REMARK: a division became a multiplication in 32 bits
; CHECK-LABEL: @narrow(
; CHECK-COUNT-3: sdiv i64
; CHECK: {{^}}loop:
; CHECK-NOT: {{sdiv|i128}}
; CHECK: br i1 %more
define void @narrow(i32 %count, i32 %d) {
entry:
  %wide.d = zext i32 %d to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide.i = zext i32 %i to i64
  %quotient = sdiv i64 %wide.i, %wide.d
  call void @use(i64 %quotient)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After its first iteration, %first is constant, so none may skip that one.
; REMARK: a division became a multiplication in 64 bits
; CHECK-LABEL: @first_differs(
; CHECK-NOT: br i1
; CHECK: udiv i64 7, %d
define void @first_differs(i64 %count, i64 %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = phi i64 [ 7, %entry ], [ 9, %loop ]
  %quotient = udiv i64 %first, %d
  call void @use(i64 %quotient)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; REMARK: a division stays, because its loop is too short
; REMARK: a division stays, because its divisor changes in the loop
; REMARK: a division stays, because it is not of one integer of 8, 16, 32 or 64 bits
; CHECK-LABEL: @declined(
; CHECK: udiv i64 %i, %d
; CHECK: udiv i64 %d, %i
; CHECK: udiv i24
define void @declined(i64 %d, i24 %odd) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %brief = udiv i64 %i, %d
  %varying = udiv i64 %d, %i
  %short = trunc i64 %i to i24
  %unusual = udiv i24 %short, %odd
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
