//===- Kernel.cpp - Runs a case on each of a GPU's threads ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The case's source is included first, and CASE names its function.
//
//===----------------------------------------------------------------------===//

template <class Out, class In>
static void call(void (*fold)(Out *, const In *, long), char *out,
                 const void *in, long thread, long n) {
  fold(reinterpret_cast<Out *>(out + thread * OUTPUT_BYTES),
       static_cast<const In *>(in) + thread, n);
}

/// Neighbouring threads fold overlapping windows, so their loads coalesce.
extern "C" __attribute__((nvptx_kernel)) void run(char *out, const void *in,
                                                  long n) {
  call(CASE, out, in,
       long{__nvvm_read_ptx_sreg_ctaid_x()} * GROUP_SIZE +
           __nvvm_read_ptx_sreg_tid_x(),
       n);
}
