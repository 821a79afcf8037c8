// rocPRIM's block reduce and scan, on a row of floats for each workgroup.

// rocPRIM 5.3 expects these of clang. The rest keep calls out of the count.
#define DEVICE extern "C" __attribute__((device))
typedef _Float16 Half2 __attribute__((ext_vector_type(2)));
DEVICE _Float16 __llvm_amdgcn_rcp_f16(_Float16);
DEVICE Half2 __llvm_amdgcn_rcp_2f16(Half2);
DEVICE inline unsigned long __ockl_get_local_id(unsigned dim) {
  return dim ? 0 : __builtin_amdgcn_workitem_id_x();
}
DEVICE inline unsigned long __ockl_get_group_id(unsigned) {
  return __builtin_amdgcn_workgroup_id_x();
}
DEVICE inline unsigned long __ockl_get_local_size(unsigned dim) { return dim ? 1 : 256; }
DEVICE inline void __atomic_work_item_fence(unsigned, int, int) {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
}

#include <hip/hip_runtime.h>
#include <rocprim/block/block_reduce.hpp>
#include <rocprim/block/block_scan.hpp>

constexpr int kItems = LENGTH / 256;

__device__ size_t loadItems(const float *x, float (&items)[kItems]) {
  size_t first = (blockIdx.x * size_t{256} + threadIdx.x) * kItems;
  for (int i = 0; i < kItems; ++i)
    items[i] = x[first + i];
  return first;
}

extern "C" __global__ __launch_bounds__(256) void reduce(const float *x, float *y) {
  using Reduce = rocprim::block_reduce<float, 256>;
  __shared__ Reduce::storage_type storage;
  float items[kItems], total;
  loadItems(x, items);
  Reduce().reduce(items, total, storage, rocprim::plus<float>());
  if (threadIdx.x == 0)
    y[blockIdx.x] = total;
}

extern "C" __global__ __launch_bounds__(256) void scan(const float *x, float *y) {
  using Scan = rocprim::block_scan<float, 256>;
  __shared__ Scan::storage_type storage;
  float items[kItems];
  size_t first = loadItems(x, items);
  Scan().inclusive_scan(items, items, storage, rocprim::plus<float>());
  for (int i = 0; i < kItems; ++i)
    y[first + i] = items[i];
}
