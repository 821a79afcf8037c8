; The kernel of AffineKernel.h, for OpenCL.
target triple = "spirv64v1.2-unknown-unknown"

declare spir_func i64 @_Z12get_group_idj(i32)

define spir_kernel void @affine(ptr addrspace(1) %in, i64 %in.offset,
                                ptr addrspace(1) %out, i64 %out.offset,
                                i64 %scale, i64 %shift) {
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %in.first = getelementptr i8, ptr addrspace(1) %in, i64 %in.offset
  %out.first = getelementptr i8, ptr addrspace(1) %out, i64 %out.offset
  %from = getelementptr i64, ptr addrspace(1) %in.first, i64 %group
  %to = getelementptr i64, ptr addrspace(1) %out.first, i64 %group
  %x = load i64, ptr addrspace(1) %from, align 8
  %scaled = mul i64 %x, %scale
  %y = add i64 %scaled, %shift
  store i64 %y, ptr addrspace(1) %to, align 8
  ret void
}
