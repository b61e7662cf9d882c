// What CUDA C++ has built in, so that kernel.cu compiles unchanged for the CPU.
#pragma once

#include <algorithm>

#define __global__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __shared__ __thread

using std::max;
using std::min;

struct Index {
  unsigned x, y;
};
extern __thread Index threadIdx, blockIdx;

namespace shim {

// Waits for the whole warp, and returns every lane's value. All lanes must come from one `line`.
const unsigned* gather(unsigned mask, unsigned value, int line);
unsigned ballot(unsigned mask, bool vote, int line);
// As `gather`, and the only thing that orders shared memory between lanes.
void barrier(int line);

// Runs one warp of the block in `blockIdx`. Breaking a rule of CUDA aborts the process.
void run_warp(unsigned warp, void (*kernel)(void** arguments), void** arguments);
void begin_block(unsigned shared_bytes);

// From the unit that includes the kernel.
struct Kernel {
  const char* name;
  void (*call)(void** arguments);
};
const Kernel* find_kernel(const char* name);
void use_as_shared(void* memory);

}  // namespace shim

#define __shfl_sync(mask, value, lane) shim::gather(mask, value, __LINE__)[(lane) % 32]
#define __shfl_xor_sync(mask, value, bits) __shfl_sync(mask, value, threadIdx.x ^ (bits))
#define __ballot_sync(mask, vote) shim::ballot(mask, vote, __LINE__)
#define __syncwarp() shim::barrier(__LINE__)
#define __popc __builtin_popcount

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << shift % 32 >> 32;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  const unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned chosen = 0;
  for (int i = 0; i < 4; i++) chosen |= (bytes >> 8 * (choice >> 4 * i & 7) & 255) << 8 * i;
  return chosen;
}

// A launch runs on one thread, a lane at a time.
template <class T>
T atomicAdd(T* at, T more) {
  return (*at += more) - more;
}
