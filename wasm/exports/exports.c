// All that JavaScript calls, in every module. ts/runtime/exports.ts has the same list.
#include <emscripten/emscripten.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/sha256.h"
#include "base/thread.h"
#include "base/wipe.h"
#include "exports/module.h"

enum { CACHE_LINE_BYTES = 64, RESERVE_STEP_BYTES = 1 << 30 };

// The scratch of the thread that runs JavaScript.
static job_scratch caller_scratch;

// Zeroed memory, or NULL. Only the JavaScript thread allocates, so the heap's lock is never
// contended.
EMSCRIPTEN_KEEPALIVE void *blindsum_allocate(size_t size) {
  void *memory = aligned_alloc(ARENA_ALIGNMENT, DIVIDE_UP(size, ARENA_ALIGNMENT) * ARENA_ALIGNMENT);
  return memory == NULL ? NULL : memset(memory, 0, size);
}

EMSCRIPTEN_KEEPALIVE void blindsum_release(void *memory, size_t size) {
  wipe(memory, size);
  free(memory);
}

// Zeroed memory on a cache-line boundary that lasts as long as the instance, or NULL. It comes
// fresh from the end of the heap, so it can pass 2 GiB and is not resident until it is used.
EMSCRIPTEN_KEEPALIVE void *blindsum_reserve(size_t size) {
  uint8_t *start = sbrk(0);
  for (size_t left = size + CACHE_LINE_BYTES; left > 0;) {
    const size_t step = MIN(left, RESERVE_STEP_BYTES);
    if ((intptr_t)sbrk((intptr_t)step) == -1) {
      return NULL;
    }
    left -= step;
  }
  return start + (-(uintptr_t)start % CACHE_LINE_BYTES);
}

// (bytes) -> their SHA-256
static status hash(chunk *work) {
  sha256(chunk_output(work), chunk_input(work, 0), work->job->inputs[0].length);
  return STATUS_OK;
}

// The module's operations in turn, then NULL.
EMSCRIPTEN_KEEPALIVE const operation *blindsum_operation(size_t index) {
  static const operation HASH = {"sha256", 1, hash, DETERMINISTIC};
  for (size_t list = 0; list < MODULE_MAX_LISTS; list++) {
    for (const operation *op = this_module.operation_lists[list]; op && op->name; op++) {
      if (index-- == 0) {
        return op;
      }
    }
  }
  return index == 0 ? &HASH : NULL;
}

EMSCRIPTEN_KEEPALIVE bool blindsum_step(job *task) {
  return job_step(task, this_module.subject, &caller_scratch);
}

#ifdef __EMSCRIPTEN_PTHREADS__

EMSCRIPTEN_KEEPALIVE thread *blindsum_thread_start(void) {
  return thread_start(this_module.subject);
}

EMSCRIPTEN_KEEPALIVE void blindsum_thread_assign(thread *self, job *task) {
  thread_assign(self, task);
}

EMSCRIPTEN_KEEPALIVE void blindsum_thread_recall(thread *self) { thread_recall(self); }

EMSCRIPTEN_KEEPALIVE void blindsum_thread_wipe(thread *self) { thread_wipe(self); }

#endif
