// The product's kernels, by name. This unit alone is compiled so that every load and store calls
// the checks in warp.cpp.
#include <cstring>

#include "warp.h"

// This turns the kernel's shared array into a pointer to one.
#define stages (*block_memory)
#include "../src/kernel.cu"

__thread Node (*block_memory)[];

namespace {

template <class A>
void call(void (*kernel)(A), void** arguments) {
  kernel(*static_cast<A*>(arguments[0]));
}

template <class A, class B>
void call(void (*kernel)(A, B), void** arguments) {
  kernel(*static_cast<A*>(arguments[0]), *static_cast<B*>(arguments[1]));
}

#define KERNEL(NAME) {#NAME, [](void** arguments) { call(NAME, arguments); }},
#define FINISH(OPEN) KERNEL(finish_##OPEN)
const shim::Kernel KERNELS[] = {KERNEL(grow) FOR_EACH_OPEN(FINISH) KERNEL(multiply)};

}  // namespace

const shim::Kernel* shim::find_kernel(const char* name) {
  for (const Kernel& kernel : KERNELS) {
    if (!strcmp(kernel.name, name)) return &kernel;
  }
  return nullptr;
}

void shim::use_as_shared(void* memory) { block_memory = static_cast<Node(*)[]>(memory); }
