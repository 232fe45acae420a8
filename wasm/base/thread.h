// A pthread that works on one job at a time. TypeScript decides which, since only it sees the jobs
// of every module; it learns that a turn has ended by awaiting `state`, and so never blocks.
#pragma once

#include "base/job.h"

enum { THREAD_STARTING, THREAD_IDLE, THREAD_BUSY };
enum { THREAD_STACK_BYTES = 64 * 1024 };

typedef struct {
  _Atomic uint32_t state; // first, because ts/runtime/threads.ts waits on it
  _Atomic bool recalled;
  job *task;
  size_t pages; // of the memory, when the job was assigned
  const void *subject;
  job_scratch scratch;
  _Alignas(16) uint8_t stack[THREAD_STACK_BYTES]; // here, so that thread_wipe can reach it
} thread;

// NULL if there is no memory for it. The thread lives as long as the module's instance.
thread *thread_start(const void *subject);

// Gives an idle thread a job. It is idle again when no chunk is left, or when it is recalled.
void thread_assign(thread *self, job *task);

// Makes the thread leave its job after the current chunk.
void thread_recall(thread *self);

// Wipes the scratch and the stack of a thread that has crashed, and so has not done that itself.
void thread_wipe(thread *self);
