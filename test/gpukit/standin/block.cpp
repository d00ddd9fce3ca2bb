// Runs a block's threads as fibers, on the schedule most likely to expose a
// missing barrier: one warp runs until it reaches __syncthreads before the next
// starts, and an asynchronous copy spoils its target at once but lands as late as it may.

#include <setjmp.h>
#include <ucontext.h>

#include <cstring>
#include <deque>
#include <vector>

#include "standin.h"

Index threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned WARP = 32;
constexpr size_t STACK = 64 << 10;

enum Pause { STARTING, AT_WARP_SYNC, AT_BARRIER, DONE };

struct Copy {
  void* to;
  const void* from;
  size_t bytes, group;
};

struct Fiber {
  jmp_buf resume;
  Pause pause;
  std::deque<Copy> copies;
  size_t groups;
};

std::deque<Fiber> fibers;
Fiber* current;
jmp_buf scheduler;
std::function<void()> body;
char* shared;
size_t shared_size;

// Unlike swapcontext, _setjmp and _longjmp make no system call.
void pause(Pause why) {
  current->pause = why;
  if (!_setjmp(current->resume)) _longjmp(scheduler, 1);
}

void fiber_main() {
  for (pause(STARTING);; pause(DONE)) body();
}

void add_fiber() {
  current = &fibers.emplace_back();
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = map_guarded(STACK), .ss_flags = 0, .ss_size = STACK};
  makecontext(&context, fiber_main, 0);
  if (!_setjmp(scheduler)) setcontext(&context);
}

Pause resume(unsigned thread) {
  threadIdx = blockDim.at(thread);
  current = &fibers[thread];
  if (!_setjmp(scheduler)) _longjmp(current->resume, 1);
  return current->pause;
}

Pause run_warp(unsigned first) {
  for (;;) {
    Pause pause = resume(first);
    for (unsigned lane = 1; lane < WARP && first + lane < blockDim.count(); lane++)
      if (resume(first + lane) != pause) fault("the lanes of a warp diverge at a barrier or a tensor-core product");
    if (pause != AT_WARP_SYNC) return pause;
  }
}

}  // namespace

void __syncthreads() { pause(AT_BARRIER); }
void sync_warp() { pause(AT_WARP_SYNC); }
void* shared_memory() { return shared; }
void commit_copies() { current->groups++; }

void copy_async(void* to, const void* from, size_t bytes) {
  if ((uintptr_t)to % bytes || (uintptr_t)from % bytes) fault("an asynchronous copy is misaligned");
  if (to < shared || (char*)to + bytes > shared + shared_size) fault("an asynchronous copy leaves shared memory");
  memset(to, 0xff, bytes);
  current->copies.push_back({to, from, bytes, current->groups});
}

void await_copies(size_t pending) {
  for (auto& copies = current->copies; !copies.empty() && copies[0].group + pending < current->groups; copies.pop_front()) {
    Copy& copy = copies[0];
    copy.from ? memcpy(copy.to, copy.from, copy.bytes) : memset(copy.to, 0, copy.bytes);
  }
}

void run_grid(const Kernel& kernel, const uint64_t* arguments, Index blocks, Index threads, size_t shared_bytes) {
  gridDim = blocks, blockDim = threads;
  while (fibers.size() < threads.count()) add_fiber();
  body = [&] {
    kernel.thread(arguments);
    if (!current->copies.empty()) fault("a thread ends with copies in flight");
  };
  shared = map_guarded(shared_size = shared_bytes);
  for (unsigned block = 0; block < blocks.count(); block++) {
    blockIdx = blocks.at(block);
    memset(shared, 0xff, shared_bytes);
    for (Pause pause = STARTING; pause != DONE;) {
      pause = run_warp(0);
      for (unsigned first = WARP; first < threads.count(); first += WARP)
        if (run_warp(first) != pause) fault("some warps skip a barrier");
    }
  }
  unmap_guarded(shared, shared_bytes);
}
