// RUN: split-file %s %t
// RUN: not sweep-compile %t/same-name.mlir -o %t.so 2>&1 | FileCheck %t/same-name.mlir
// RUN: not sweep-compile %t/query-name.mlir -o %t.so 2>&1 | FileCheck %t/query-name.mlir
// RUN: not sweep-compile %t/nothing-public.mlir -o %t.so 2>&1 | FileCheck %t/nothing-public.mlir
// RUN: not sweep-compile %t/unranked.mlir -o %t.so 2>&1 | FileCheck %t/unranked.mlir
// RUN: not sweep-compile %t/sparse.mlir -o %t.so 2>&1 | FileCheck %t/sparse.mlir
// RUN: not sweep-compile %t/external-call.mlir -o %t.so 2>&1 | FileCheck %t/external-call.mlir
// RUN: not sweep-compile %t/host-store.mlir -o %t.so 2>&1 | FileCheck %t/host-store.mlir
// RUN: not sweep-compile %t/scalar-result.mlir -o %t.so 2>&1 | FileCheck %t/scalar-result.mlir

//--- same-name.mlir
// CHECK: error: {{.*}}needs the C name 'a_b', which another function has; rename one of them
func.func @"a.b"() { return }
func.func @a_b() { return }

//--- query-name.mlir
// CHECK: error: {{.*}}needs the C name 'f_query'
func.func @f() { return }
func.func @f_query() { return }

//--- nothing-public.mlir
// CHECK: error: {{.*}}there is no public func.func to compile
func.func private @f() { return }

//--- unranked.mlir
// CHECK: error: {{.*}}cannot pass 'tensor<*xf32>'; expected an integer, a float, or a dense ranked tensor
func.func @f(%x: tensor<*xf32>) { return }

//--- sparse.mlir
// CHECK: error: {{.*}}cannot pass 'tensor<4xf32, #sparse_tensor
func.func @f(%x: tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>) { return }

//--- external-call.mlir
// CHECK: error: {{.*}}calls a function that is recursive or has no body
func.func @f() {
  call @g() : () -> ()
  return
}
func.func private @g()

//--- host-store.mlir
// CHECK: error: {{.*}}'memref.store' op is not supported in a compiled function
func.func @f(%x: memref<f32>, %value: f32) {
  memref.store %value, %x[] : memref<f32>
  return
}

//--- scalar-result.mlir
// CHECK: error: {{.*}}returns a scalar that is not the one element of a rank-0 array
func.func @f(%x: f32) -> f32 { return %x : f32 }
