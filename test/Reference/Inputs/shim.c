//===- shim.c - A library whose call is not quite its kernel --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Wraps the library at WRAPPED, and replaces what its entries do:
//
//   -DDROP=N  runs the kernel with N elements of its input zeroed
//   otherwise runs the reference, so that sweep-run shows its outputs

#include <sweep-c/Library.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

sweep_library sweep_manifest;
static const sweep_library *wrapped;

static sweep_status call(const sweep_entry *entry, sweep_context *context,
                         void *const *params) {
#ifdef DROP
  const DLTensor *x = params[0];
  size_t element = x->dtype.bits / 8, bytes = DROP * element;
  char *tile = (char *)x->data + x->byte_offset + x->shape[0] / 2 * element;
  double saved[DROP];
  memcpy(saved, tile, bytes);
  memset(tile, 0, bytes);
  sweep_status status = wrapped->call(entry, context, params);
  memcpy(tile, saved, bytes);
  return status;
#else
  return wrapped->reference(entry, params, 0);
#endif
}

__attribute__((constructor)) static void wrap(void) {
  void *library = dlopen(WRAPPED, RTLD_NOW);
  if (!library)
    abort();
  wrapped = dlsym(library, SWEEP_MANIFEST_SYMBOL);
  sweep_manifest = *wrapped;
  sweep_manifest.call = call;
}
