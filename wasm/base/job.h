// The parallel-for. A job is one operation over `count` items; any number of threads call job_step
// on it, and each call claims and runs the next chunk. There is no lock and nobody waits, so the
// same job can run to its end on one thread, in slices between events, or on many threads at once.
//
// If a thread crashes, ts/runtime/job.ts puts back what the job started from and runs it again. So
// a call must declare every input that its operation both reads and changes.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/random.h"
#include "base/status.h"

enum { JOB_MAX_INPUTS = 6, JOB_STATUS_BITS = 4, JOB_SCRATCH_BYTES = 512 * 1024 };

// A buffer that the bridge has sized for the operation; NULL when an optional one is absent.
// Lengths are trusted, contents are not.
typedef struct {
  void *data;
  size_t length;
} buffer;

typedef struct job job;

// The run of a job's items that one thread has claimed.
typedef struct {
  job *job;
  const void *subject; // what the module works on: its scheme or group
  size_t first;
  size_t count;
  size_t failed; // on failure, the item at fault, counted from `first`
  arena scratch;
} chunk;

typedef enum { DETERMINISTIC, RANDOM } randomness;

typedef struct {
  const char *name;
  size_t grain; // items in a chunk, which should take about 2 ms at most
  status (*run)(chunk *work);
  randomness randomness; // a seed takes microseconds to fetch, so only RANDOM gets one
} operation;

// ts/runtime/job.ts writes and reads this as 32-bit words, in this order.
struct job {
  const operation *operation;
  uint32_t count;
  _Atomic uint32_t claimed;
  _Atomic uint32_t finished;
  _Atomic uint32_t stopped;  // set by a failure, an abort, or an operation with nothing left to do
  _Atomic uint32_t failure;  // item << JOB_STATUS_BITS | status, for the lowest such item; or 0
  uint32_t seed[SEED_WORDS]; // zeros, unless the operation is RANDOM
  buffer output;             // starts as zeros
  buffer inputs[JOB_MAX_INPUTS];
};

// A thread's own memory for the arenas of its chunks.
typedef struct {
  _Alignas(ARENA_ALIGNMENT) uint8_t bytes[JOB_SCRATCH_BYTES];
} job_scratch;

// Runs one chunk, then wipes the scratch and stack that it used. False once none is left to claim.
bool job_step(job *task, const void *subject, job_scratch *scratch);

static inline void *chunk_output(const chunk *work) { return work->job->output.data; }

static inline const void *chunk_input(const chunk *work, size_t position) {
  return work->job->inputs[position].data;
}

// The random stream of the chunk's item `offset`. Asking for it in an operation that is not
// RANDOM is a bug, and traps in every build.
random_stream chunk_random(const chunk *work, size_t offset);
