// The kernel of test/Drivers/AffineKernel.h. Only a workgroup's first thread acts.
gpu.module @kernels {
  gpu.func @affine(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>, %scale: i64, %shift: i64)
      kernel attributes {sweep.groups_per_unit = 1 : i32} {
    %zero = arith.constant 0 : index
    %thread = gpu.thread_id x
    %leads = arith.cmpi eq, %thread, %zero : index
    scf.if %leads {
      %group = gpu.block_id x
      %i = arith.index_cast %group : index to i64
      %from = llvm.getelementptr %in[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i64
      %to = llvm.getelementptr %out[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i64
      %x = llvm.load %from : !llvm.ptr<1> -> i64
      %scaled = arith.muli %x, %scale : i64
      %y = arith.addi %scaled, %shift : i64
      llvm.store %y, %to : i64, !llvm.ptr<1>
    }
    gpu.return
  }
}
