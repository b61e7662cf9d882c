// A warp on the CPU: 32 coroutines that take turns from one warp operation to the next. It aborts
// if lanes part ways, or if shared memory is read unwritten, overrun or raced for.
#undef _FORTIFY_SOURCE  // It forbids a jump to another stack.
#include "warp.h"

#include <setjmp.h>
#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>

__thread Index threadIdx, blockIdx;

namespace {

constexpr unsigned LANES = 32, STACK_BYTES = 64 << 10;
// What a block can get without asking for more.
constexpr unsigned SHARED_BYTES = 48 << 10;
constexpr int ENDED = -1;

void require(bool holds, const char* otherwise) {
  if (holds) return;
  fprintf(stderr, "shim: %s (block %u, %u; thread %u)\n", otherwise, blockIdx.x, blockIdx.y,
          threadIdx.x);
  abort();
}

// Of one word of shared memory. Lanes of a warp are ordered by a barrier; warps never are.
struct Use {
  uint64_t block, epoch;
  unsigned warp, readers, writers;
};

struct Warp {
  jmp_buf host, lanes[LANES];
  char stacks[LANES][STACK_BYTES];
  void (*kernel)(void**);
  void** arguments;
  // The lanes read one row while the first of them already fill the other.
  unsigned values[2][LANES], votes[2], row;
  int line;

  uint64_t block, epoch;
  unsigned shared_bytes;
  alignas(16) char shared[SHARED_BYTES];
  Use uses[SHARED_BYTES / 4];
};

thread_local std::unique_ptr<Warp> own_warp;
// The same, quicker to reach.
__thread Warp* warp;

const unsigned* meet(unsigned value, int line, bool is_barrier) {
  Warp& w = *warp;
  const unsigned lane = threadIdx.x % LANES, row = w.row;
  if (lane == 0) w.line = line, w.votes[row] = 0;
  require(line == w.line, "the lanes of a warp part ways");
  w.values[row][lane] = value;
  w.votes[row] |= (value & 1) << lane;
  if (lane == LANES - 1) w.row ^= 1, w.epoch += is_barrier;
  if (!_setjmp(w.lanes[lane])) {
    threadIdx.x += (lane + 1) % LANES - lane;
    _longjmp(line == ENDED && lane == LANES - 1 ? w.host : w.lanes[(lane + 1) % LANES], 1);
  }
  return w.values[row];
}

void be_a_lane(unsigned lane) {
  if (!_setjmp(warp->lanes[lane])) _longjmp(warp->host, 1);
  for (;;) {
    warp->kernel(warp->arguments);
    meet(0, ENDED, false);
  }
}

// Only a lane's start uses ucontext, whose switches are system calls.
void start_lane(unsigned lane) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {warp->stacks[lane], 0, STACK_BYTES};
  makecontext(&context, reinterpret_cast<void (*)()>(be_a_lane), 1, lane);
  if (!_setjmp(warp->host)) setcontext(&context);
}

void note_shared(uintptr_t offset, size_t bytes, bool is_write) {
  require(offset + bytes <= warp->shared_bytes, "shared memory is overrun");
  const unsigned lane = 1u << threadIdx.x % LANES;
  for (size_t word = offset / 4; word < (offset + bytes + 3) / 4; word++) {
    Use& use = warp->uses[word];
    if (use.block != warp->block) {
      require(is_write, "shared memory is read before it is written");
      use = {warp->block, warp->epoch, threadIdx.x / LANES, 0, 0};
    }
    require(use.warp == threadIdx.x / LANES, "warps race for shared memory");
    if (use.epoch != warp->epoch) use.epoch = warp->epoch, use.readers = use.writers = 0;
    require(!((use.writers | (is_write ? use.readers : 0)) & ~lane),
            "lanes race for shared memory");
    (is_write ? use.writers : use.readers) |= lane;
  }
}

inline void note(void* address, size_t bytes, bool is_write) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(address) -
                           reinterpret_cast<uintptr_t>(warp) - offsetof(Warp, shared);
  if (offset < SHARED_BYTES) note_shared(offset, bytes, is_write);
}

}  // namespace

const unsigned* shim::gather(unsigned mask, unsigned value, int line) {
  require(mask == ~0u, "only whole warps are supported");
  return meet(value, line, false);
}

unsigned shim::ballot(unsigned mask, bool vote, int line) {
  return warp->votes[gather(mask, vote, line) == warp->values[1]];
}

void shim::barrier(int line) { meet(0, line, true); }

void shim::begin_block(unsigned shared_bytes) {
  if (!warp) {
    warp = (own_warp = std::make_unique<Warp>()).get();
    use_as_shared(warp->shared);
    for (unsigned lane = 0; lane < LANES; lane++) start_lane(lane);
  }
  warp->shared_bytes = shared_bytes;
  warp->block++;
}

void shim::run_warp(unsigned number, void (*kernel)(void**), void** arguments) {
  warp->kernel = kernel, warp->arguments = arguments;
  threadIdx = {number * LANES, 0};
  if (!_setjmp(warp->host)) _longjmp(warp->lanes[0], 1);
}

// What -fsanitize=thread makes the kernels call. The sanitizer's own library is not linked.
extern "C" {
#define HOOKS(PREFIX, BYTES)                                     \
  void PREFIX##read##BYTES(void* at) { note(at, BYTES, false); } \
  void PREFIX##write##BYTES(void* at) { note(at, BYTES, true); }
#define ALL_SIZES(PREFIX) \
  HOOKS(PREFIX, 1) HOOKS(PREFIX, 2) HOOKS(PREFIX, 4) HOOKS(PREFIX, 8) HOOKS(PREFIX, 16)
ALL_SIZES(__tsan_)
ALL_SIZES(__tsan_unaligned_)
void __tsan_read_range(void* at, size_t bytes) { note(at, bytes, false); }
void __tsan_write_range(void* at, size_t bytes) { note(at, bytes, true); }
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_init() {}
}
