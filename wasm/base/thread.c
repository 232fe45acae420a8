#include "base/thread.h"

#ifdef __EMSCRIPTEN_PTHREADS__

#include <emscripten/threading.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/wipe.h"

static void announce(thread *self, uint32_t state) {
  self->state = state;
  emscripten_futex_wake(&self->state, INT_MAX);
}

// V8 tells other threads that a memory has grown only some time later, and until then it checks
// their atomics and copies against the old size. Growing by nothing brings this thread up to date.
// Some versions of JavaScriptCore stay behind even so, and trap: see ts/runtime/threads.ts.
NEVER_INLINE static void catch_up_with_memory(size_t pages) {
  if (__builtin_wasm_memory_size(0) < pages) {
    __builtin_wasm_memory_grow(0, 0);
  }
}

// The wait is a library call on purpose. With the bare instruction in this loop, the baseline
// compiler of Node 20 produces code that corrupts memory (tests/runtime/builds.slow.test.ts).
static void *serve(void *argument) {
  thread *self = argument;
  for (;;) {
    announce(self, THREAD_IDLE);
    while (self->state == THREAD_IDLE) {
      emscripten_futex_wait(&self->state, THREAD_IDLE, INFINITY);
    }
    catch_up_with_memory(self->pages);
    while (job_step(self->task, self->subject, &self->scratch) && !self->recalled) {
    }
  }
}

thread *thread_start(const void *subject) {
  thread *self = aligned_alloc(_Alignof(thread), sizeof(thread));
  if (self == NULL) {
    return NULL;
  }
  self->state = THREAD_STARTING;
  self->subject = subject;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, self->stack, sizeof self->stack);
  pthread_t handle = 0;
  if (pthread_create(&handle, &attributes, serve, self) != 0) {
    free(self);
    return NULL;
  }
  return self;
}

void thread_assign(thread *self, job *task) {
  self->task = task;
  self->pages = __builtin_wasm_memory_size(0);
  self->recalled = false;
  announce(self, THREAD_BUSY);
}

void thread_recall(thread *self) { self->recalled = true; }

void thread_wipe(thread *self) {
  wipe(&self->scratch, sizeof self->scratch);
  wipe(self->stack, sizeof self->stack);
}

#endif
