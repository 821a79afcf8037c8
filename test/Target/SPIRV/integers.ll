; RUN: sweep-spirv-test %s | FileCheck %s

; CHECK-LABEL: @i24_touches_three_bytes(
; CHECK: load i16
; CHECK: load i8
; CHECK: [[SQUARE:%.*]] = mul i32
; CHECK: and i32 [[SQUARE]], 16777215
; CHECK: store i16
; CHECK: store i8
define spir_kernel void @i24_touches_three_bytes(ptr addrspace(1) %p) {
  %x = load i24, ptr addrspace(1) %p
  %square = mul i24 %x, %x
  store i24 %square, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @i5_shifts_its_own_sign(
; CHECK: [[TOP:%.*]] = shl i8 {{.*}}, 3
; CHECK: [[SIGNED:%.*]] = ashr i8 [[TOP]], 3
; CHECK: [[SHIFTED:%.*]] = ashr i8 [[SIGNED]],
; CHECK: and i8 [[SHIFTED]], 31
define spir_kernel void @i5_shifts_its_own_sign(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i5, ptr addrspace(1) %p
  %n = load i5, ptr addrspace(1) %q
  %shifted = ashr i5 %x, %n
  store i5 %shifted, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @i128_carries(
; CHECK: [[LOW:%.*]] = load i64, {{.*}} align 16
; CHECK: [[HIGH:%.*]] = load i64, {{.*}} align 8
; CHECK: [[SUM:%.*]] = add i64 [[LOW]], 5
; CHECK: [[WRAPPED:%.*]] = icmp ult i64 [[SUM]], [[LOW]]
; CHECK: [[CARRY:%.*]] = zext i1 [[WRAPPED]] to i64
; CHECK: add i64 [[HIGH]], [[CARRY]]
define spir_kernel void @i128_carries(ptr addrspace(1) %p) {
  %x = load i128, ptr addrspace(1) %p, align 16
  %sum = add i128 %x, 5
  store i128 %sum, ptr addrspace(1) %p, align 16
  ret void
}

; CHECK-LABEL: @only_the_high_half_is_signed(
; CHECK: [[LOW:%.*]] = icmp ugt i64
; CHECK: [[HIGH:%.*]] = icmp sgt i64
; CHECK: [[TIE:%.*]] = icmp eq i64
; CHECK: select i1 [[TIE]], i1 [[LOW]], i1 [[HIGH]]
define spir_kernel void @only_the_high_half_is_signed(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i128, ptr addrspace(1) %p
  %y = load i128, ptr addrspace(1) %q
  %max = call i128 @llvm.smax(i128 %x, i128 %y)
  store i128 %max, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @overflow_flag(
; CHECK: [[SUM:%.*]] = add i32 %x, %y
; CHECK-DAG: [[FELL:%.*]] = icmp slt i32 [[SUM]], %x
; CHECK-DAG: [[NEGATIVE:%.*]] = icmp slt i32 %y, 0
; CHECK: [[FLAG:%.*]] = xor i1 [[FELL]], [[NEGATIVE]]
; CHECK: [[BYTE:%.*]] = zext i1 [[FLAG]] to i8
; CHECK: store i8 [[BYTE]]
define spir_kernel void @overflow_flag(ptr addrspace(1) %p, i32 %x, i32 %y) {
  %pair = call {i32, i1} @llvm.sadd.with.overflow(i32 %x, i32 %y)
  %flag = extractvalue {i32, i1} %pair, 1
  store i1 %flag, ptr addrspace(1) %p
  ret void
}
