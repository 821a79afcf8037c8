// RUN: sweep-compile %s --target metal --emit asm | FileCheck %s --implicit-check-not='{{[ (]ptr }}'
// RUN: sweep-compile %s --target metal --emit llvm \
// RUN:   | FileCheck %s --check-prefix=FINAL --implicit-check-not=atomic --implicit-check-not=fcmp

// CHECK: target triple = "air64_v26-apple-macosx14.0.0"
// CHECK: = internal addrspace(3) global [{{[0-9]+}} x i8] undef

// With no device fence, a split reduction is two kernels.
// CHECK:      define void @reduce_maximum_rows_chunks(i8 addrspace(1)* %0, i8 addrspace(1)* %1, i8 addrspace(2)* %2, i32 %3, i32 %4) #[[CONVERGENT:[0-9]+]]
// Narrow elements stay packed.
// CHECK:      load <4 x i32>, <4 x i32> addrspace(1)* %{{[0-9]+}}, align 16
// CHECK:      call i32 @air.simd_shuffle_up.u.i32(i32 %{{[0-9]+}}, i16 1) #
// CHECK:      call void @air.wg.barrier(i32 3, i32 1) #
// CHECK:      define void @reduce_maximum_rows(
// CHECK:      attributes #[[CONVERGENT]] = { convergent nounwind }

// CHECK: !"SDK Version", [2 x i32] [i32 14, i32 0]}
// CHECK: !{i32 2, i32 6, i32 0}
// CHECK: !{void (i8 addrspace(1)*, {{.*}}, i32, i32)* @reduce_maximum_rows_chunks,
// CHECK: !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read", !"air.address_space", i32 2,
// CHECK: !{i32 3, !"air.thread_position_in_threadgroup", !"air.arg_type_name", !"uint",

// FINAL: define void @reduce_maximum_rows_chunks(

func.func @maximum(%x: memref<4000000xbf16>, %y: memref<bf16>) {
  sweep.reduce ins(%x : memref<4000000xbf16>) outs(%y : memref<bf16>) dims = [0]
    combine (%l: bf16, %r: bf16) {
      %m = arith.maximumf %l, %r : bf16
      sweep.yield %m : bf16
    }
  return
}
