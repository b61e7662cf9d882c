// A stand-in for NVIDIA's driver, with the functions that cudarc calls. It runs kernel.cu on the
// CPU, so that the tests use the product's whole way to a GPU, short of the PTX and the silicon.
//
// SHIM_GPUS describes the GPUs: "memory=100,watchdog=30 capability=6 ok" makes three. The settings
// are those of `Gpu`. SHIM_VERSION is the driver's CUDA version, and SHIM_LOG a file that gets a
// line for each GPU that starts, and for each launch that fails. If SHIM_STUB is set, the library
// acts as the stub in a CUDA toolkit, which fails at once.
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#include "warp.h"

namespace {

enum Result {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  STUB_LIBRARY = 34,
  NO_DEVICE = 100,
  INVALID_CONTEXT = 201,
  NOT_FOUND = 500,
  OUT_OF_RESOURCES = 701,
  TIMEOUT = 702,
};

struct Gpu {
  std::map<std::string, long> settings = {
      {"memory", 1024},        // MiB
      {"shared", 48 << 10},    // bytes of shared memory for a block
      {"multiprocessor", 64},  // KiB of shared memory in a multiprocessor
      {"capability", 7},       // the major number of the compute capability
      {"pools", 1},            // whether it allocates in the order of streams
      {"watchdog", 0},         // this launch is cut half-way, and the context is lost
      {"spreads", 0},          // whether the watchdog's error loses the other GPUs too
      {"refuses", 0},          // this launch does not start, and later ones do
  };
  size_t index;
  std::atomic<long> launches = 0;
  size_t allocated = 0;
  std::atomic<Result> lost = SUCCESS;
};

// Work waits until somebody waits for it, as late as a real GPU may do it.
struct Stream {
  std::deque<std::function<void()>> queue;
};

std::mutex lock;
std::deque<Gpu> gpus;
// By address: the bytes asked for.
std::map<char*, size_t> allocations;
thread_local Gpu* current;

using Locked = std::lock_guard<std::mutex>;

Result state() { return current ? current->lost.load() : INVALID_CONTEXT; }

Result drain(Stream* stream) {
  for (; stream && !stream->queue.empty(); stream->queue.pop_front()) {
    if (!state()) stream->queue.front()();
  }
  return state();
}

Result enqueue(Stream* stream, std::function<void()> work) {
  stream->queue.push_back(std::move(work));
  return state();
}

bool is_allocated(char* at, size_t bytes) {
  Locked locked(lock);
  auto after = allocations.upper_bound(at);
  return after != allocations.begin() && (--after, at + bytes <= after->first + after->second);
}

// An allocation ends at a guard, so an overrun of 16 bytes or more crashes.
constexpr size_t GUARD = 1 << 20;
size_t rounded(size_t bytes, size_t to) { return (bytes + to - 1) / to * to; }

Result allocate(char** at, size_t bytes) {
  Locked locked(lock);
  if (!bytes) return INVALID_VALUE;
  if (current->allocated + bytes > size_t(current->settings.at("memory")) << 20)
    return OUT_OF_MEMORY;
  const size_t usable = rounded(bytes, GUARD);
  char* mapped = static_cast<char*>(
      mmap(0, usable + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (mapped == MAP_FAILED || mprotect(mapped + GUARD, usable, PROT_READ | PROT_WRITE))
    return OUT_OF_MEMORY;
  *at = mapped + GUARD + usable - rounded(bytes, 16);
  // New memory is not zero.
  memset(*at, 0xa5, std::min(bytes, GUARD));
  current->allocated += allocations[*at] = bytes;
  return SUCCESS;
}

void release(char* at) {
  Locked locked(lock);
  const size_t bytes = allocations.at(at), usable = rounded(bytes, GUARD);
  munmap(at + rounded(bytes, 16) - usable - GUARD, usable + 2 * GUARD);
  allocations.erase(at);
  current->allocated -= bytes;
}

void describe_gpus() {
  std::istringstream words(getenv("SHIM_GPUS") ?: "ok");
  for (std::string word; words >> word;) {
    Gpu& gpu = gpus.emplace_back();
    gpu.index = gpus.size() - 1;
    std::istringstream pairs(word);
    for (std::string name, value; getline(pairs, name, '=') && getline(pairs, value, ',');) {
      gpu.settings.at(name) = stol(value);
    }
  }
}

void log(const std::string& line) {
  if (const char* path = getenv("SHIM_LOG")) std::ofstream(path, std::ios::app) << line + "\n";
}

template <class T, class U>
Result give(T* to, U value) {
  *to = value;
  return SUCCESS;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Result cuDriverGetVersion(int* version) {
  if (getenv("SHIM_STUB")) return STUB_LIBRARY;
  return give(version, atoi(getenv("SHIM_VERSION") ?: "12000"));
}

Result cuInit(unsigned) {
  static const bool has_gpus = (describe_gpus(), !gpus.empty());
  return has_gpus ? SUCCESS : NO_DEVICE;
}

Result cuGetErrorString(Result error, const char** words) {
  if (getenv("SHIM_STUB")) return STUB_LIBRARY;
  switch (error) {
    case NO_DEVICE:
      return give(words, "no device");
    case OUT_OF_MEMORY:
      return give(words, "out of memory");
    case OUT_OF_RESOURCES:
      return give(words, "a launch was refused");
    case TIMEOUT:
      return give(words, "a launch timed out");
    default:
      return INVALID_VALUE;
  }
}

Result cuDeviceGetCount(int* count) { return give(count, gpus.size()); }
Result cuDeviceGet(int* device, int index) { return give(device, index); }
Result cuDeviceTotalMem_v2(size_t* bytes, int device) {
  return give(bytes, gpus[device].settings.at("memory") << 20);
}

Result cuDeviceGetName(char* name, int room, int) {
  snprintf(name, room, "shim");
  return SUCCESS;
}

Result cuDeviceGetAttribute(int* value, int attribute, int device) {
  const auto& settings = gpus[device].settings;
  switch (attribute) {
    case 8:
      return give(value, settings.at("shared"));
    case 16:
      return give(value, 1);  // multiprocessors
    case 75:
      return give(value, settings.at("capability"));
    case 81:
      return give(value, settings.at("multiprocessor") << 10);
    case 115:
      return give(value, settings.at("pools"));
    default:
      return INVALID_VALUE;
  }
}

Result cuDevicePrimaryCtxRetain(Gpu** context, int device) { return give(context, &gpus[device]); }
Result cuDevicePrimaryCtxRelease_v2(int) { return SUCCESS; }
Result cuCtxGetCurrent(Gpu** context) { return give(context, current); }
Result cuCtxSetCurrent(Gpu* context) { return give(&current, context); }

Result cuMemGetInfo_v2(size_t* free, size_t* total) {
  return give(free, *total = current->settings.at("memory") << 20);
}

Result cuModuleLoadData(std::string** module, const char* ptx) {
  log(std::to_string(current->index));
  return give(module, new std::string(ptx));
}

Result cuModuleUnload(std::string* module) {
  delete module;
  return SUCCESS;
}

// A kernel, and the size of each argument as the PTX declares it.
struct Function {
  const shim::Kernel* kernel;
  std::vector<size_t> sizes;
};

Result cuModuleGetFunction(Function** function, std::string* ptx, const char* name) {
  static std::map<std::string, Function> functions;
  const size_t entry = ptx->find(".entry " + std::string(name) + "(");
  if (entry == ptx->npos || !shim::find_kernel(name)) return NOT_FOUND;
  Function found = {shim::find_kernel(name), {}};
  for (size_t at = entry; (at = ptx->find('[', at + 1)) < ptx->find(')', entry);) {
    found.sizes.push_back(atoi(&(*ptx)[at + 1]));
  }
  Locked locked(lock);
  return give(function, &functions.emplace(name, found).first->second);
}

Result cuStreamCreate(Stream** stream, unsigned) { return give(stream, new Stream); }
Result cuStreamSynchronize(Stream* stream) { return drain(stream); }

Result cuStreamDestroy_v2(Stream* stream) {
  delete stream;
  return SUCCESS;
}

Result cuEventCreate(Stream*** event, unsigned) { return give(event, new Stream*); }
Result cuEventRecord(Stream** event, Stream* stream) { return give(event, stream); }
Result cuEventSynchronize(Stream** event) { return drain(*event); }

Result cuEventDestroy_v2(Stream** event) {
  delete event;
  return SUCCESS;
}

Result cuMemAlloc_v2(char** at, size_t bytes) { return allocate(at, bytes); }
Result cuMemAllocAsync(char** at, size_t bytes, Stream*) { return allocate(at, bytes); }

Result cuMemFree_v2(char* at) {
  release(at);
  return state();
}

Result cuMemFreeAsync(char* at, Stream* stream) {
  drain(stream);
  return cuMemFree_v2(at);
}

Result cuMemsetD8Async(char* at, unsigned char byte, size_t bytes, Stream* stream) {
  return is_allocated(at, bytes) ? enqueue(stream, [=] { memset(at, byte, bytes); })
                                 : INVALID_VALUE;
}

// The source is read as late as NVIDIA's documentation allows, so it must still be there by then.
Result cuMemcpyHtoDAsync_v2(char* to, const char* from, size_t bytes, Stream* stream) {
  return is_allocated(to, bytes) ? enqueue(stream, [=] { memcpy(to, from, bytes); })
                                 : INVALID_VALUE;
}

Result cuMemcpyDtoHAsync_v2(char* to, char* from, size_t bytes, Stream* stream) {
  return is_allocated(from, bytes) ? enqueue(stream, [=] { memcpy(to, from, bytes); })
                                   : INVALID_VALUE;
}

Result cuLaunchKernel(Function* function, unsigned width, unsigned height, unsigned depth,
                      unsigned threads, unsigned threads_y, unsigned threads_z,
                      unsigned shared_bytes, Stream* stream, void** arguments, void**) {
  const bool is_flat = depth == 1 && threads_y == 1 && threads_z == 1;
  if (!is_flat || !width || !height || height > 65535 || threads % 32 ||
      shared_bytes > current->settings.at("shared")) {
    return INVALID_VALUE;
  }
  const long number = ++current->launches;
  const bool is_refused = number == current->settings.at("refuses");
  const bool is_cut = number == current->settings.at("watchdog");
  if (is_refused || is_cut) log("fault");
  if (is_refused) return OUT_OF_RESOURCES;
  std::vector<std::string> copies;
  for (size_t bytes : function->sizes) copies.emplace_back(static_cast<char*>(*arguments++), bytes);

  return enqueue(stream, [=]() mutable {
    std::vector<void*> pointers;
    for (std::string& copy : copies) pointers.push_back(copy.data());
    // Backwards, since blocks have no order.
    for (unsigned long block = 1ul * width * height >> is_cut; block--;) {
      blockIdx = {unsigned(block % width), unsigned(block / width)};
      shim::begin_block(shared_bytes);
      for (unsigned warp = 0; warp < threads / 32; warp++) {
        shim::run_warp(warp, function->kernel->call, pointers.data());
      }
    }
    if (!is_cut) return;
    for (Gpu& gpu : gpus) {
      if (&gpu == current || current->settings.at("spreads")) gpu.lost = TIMEOUT;
    }
  });
}
}
