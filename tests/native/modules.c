#include "modules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// scripts/native/build.ts defines EACH_MODULE, from the files of wasm/exports.
#define DECLARE(name, symbol) extern const module_definition symbol;
#define LIST(name, symbol) {name, &(symbol)},

EACH_MODULE(DECLARE)

static const struct {
  const char *name;
  const module_definition *definition;
} MODULES[] = {EACH_MODULE(LIST)};

static _Noreturn void missing(const char *name) {
  fprintf(stderr, "There is no module or operation %s.\n", name);
  exit(EXIT_FAILURE);
}

const module_definition *module_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(MODULES); i++) {
    if (strcmp(MODULES[i].name, name) == 0) {
      return MODULES[i].definition;
    }
  }
  missing(name);
}

const operation *operation_named(const module_definition *module, const char *name) {
  for (size_t list = 0; list < MODULE_MAX_LISTS; list++) {
    for (const operation *op = module->operation_lists[list]; op && op->name; op++) {
      if (strcmp(op->name, name) == 0) {
        return op;
      }
    }
  }
  missing(name);
}

uint32_t module_run(const module_definition *module, job *task) {
  static job_scratch scratch;
  while (job_step(task, module->subject, &scratch)) {
  }
  return task->failure;
}
