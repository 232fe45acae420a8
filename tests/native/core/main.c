// Runs the jobs of one module for tests/native/bridge.ts, which has the layout of the messages.
// Each buffer gets an allocation of its own, of its exact size. Under valgrind, the secret parts of
// a job count as undefined, so memcheck reports every branch and address that depends on them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "modules.h"

enum { NAME_BYTES = 32, MAX_REGIONS = 16, MAX_KEPT = 8, NO_REGION = -1 };

typedef enum { PLANT_NOTHING, PLANT_BRANCH, PLANT_LOOKUP } plant;

typedef struct {
  char operation[NAME_BYTES];
  uint32_t seed[SEED_WORDS];
  uint32_t count, has_secrets, plant, region_count;
  int32_t output, inputs[JOB_MAX_INPUTS]; // regions
} request;

// Its bytes follow, and then the start and length of each secret range.
typedef struct {
  uint32_t length;
  uint32_t kept_as; // from 1, if it must stay where it is because the core holds pointers to it
  uint32_t secret_count;
} region_header;

// The bytes of each region follow.
typedef struct {
  uint32_t failure, leaks, is_output_secret;
} reply;

static void receive(void *out, size_t length) {
  if (fread(out, 1, length, stdin) != length) {
    exit(feof(stdin) ? EXIT_SUCCESS : EXIT_FAILURE);
  }
}

static buffer receive_region(bool *is_kept) {
  static void *kept[MAX_KEPT];
  region_header header;
  receive(&header, sizeof header);
  *is_kept = header.kept_as != 0;
  void *data = kept[header.kept_as];
  if (data == NULL) {
    data = malloc(header.length);
    kept[header.kept_as] = *is_kept ? data : NULL;
  }
  receive(data, header.length);
  for (size_t i = 0; i < header.secret_count; i++) {
    uint32_t range[2];
    receive(range, sizeof range);
    VALGRIND_MAKE_MEM_UNDEFINED((uint8_t *)data + range[0], range[1]);
  }
  return (buffer){data, header.length};
}

static bool depends_on_secrets(buffer b) {
  uint8_t *undefined_bits = calloc(b.length, 1), any = 0;
  VALGRIND_GET_VBITS(b.data, undefined_bits, b.length);
  for (size_t i = 0; i < b.length; i++) {
    any |= undefined_bits[i];
  }
  free(undefined_bits);
  return any != 0;
}

// The two mistakes that the check is for, made with the job's second byte of output, past the form.
static void leak(plant kind, buffer output) {
  static volatile uint8_t table[256];
  const uint8_t byte = ((const uint8_t *)output.data)[1];
  if (kind == PLANT_LOOKUP) {
    table[0] = table[byte];
  } else if (byte % 2 == 1) {
    table[0] = 1;
  }
}

static reply run(const module_definition *module, const request *asked, const buffer *regions) {
  job task = {operation_named(module, asked->operation), asked->count,
              .output = regions[asked->output]};
  for (size_t i = 0; i < JOB_MAX_INPUTS; i++) {
    task.inputs[i] = asked->inputs[i] == NO_REGION ? (buffer){0} : regions[asked->inputs[i]];
  }
  memcpy(task.seed, asked->seed, sizeof task.seed);
  if (asked->has_secrets) {
    VALGRIND_MAKE_MEM_UNDEFINED(task.seed, sizeof task.seed);
  }
  const uint32_t before = VALGRIND_COUNT_ERRORS;
  const uint32_t failure = module_run(module, &task);
  if (asked->plant != PLANT_NOTHING) {
    leak(asked->plant, task.output);
  }
  return (reply){failure, VALGRIND_COUNT_ERRORS - before,
                 asked->has_secrets && depends_on_secrets(task.output)};
}

int main(int count, char **arguments) {
  const module_definition *module = module_named(count > 1 ? arguments[1] : "");
  for (;;) {
    request asked;
    buffer regions[MAX_REGIONS];
    bool is_kept[MAX_REGIONS];
    receive(&asked, sizeof asked);
    for (size_t i = 0; i < asked.region_count; i++) {
      regions[i] = receive_region(&is_kept[i]);
    }
    const reply answer = run(module, &asked, regions);
    fwrite(&answer, sizeof answer, 1, stdout);
    for (size_t i = 0; i < asked.region_count; i++) {
      VALGRIND_MAKE_MEM_DEFINED(regions[i].data, regions[i].length);
      fwrite(regions[i].data, 1, regions[i].length, stdout);
      free(is_kept[i] ? NULL : regions[i].data);
    }
    fflush(stdout);
  }
}
