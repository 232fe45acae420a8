// What makes one module differ from the next. Each is a file here that defines `this_module`.
#pragma once

#include "base/job.h"

enum { MODULE_MAX_LISTS = 5 };

typedef struct {
  const void *subject; // handed to every operation
  const operation *operation_lists[MODULE_MAX_LISTS];
} module_definition;

extern const module_definition this_module;
