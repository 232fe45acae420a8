// Jobs on long lists of elements, which the joint protocols share. The subject is a tuple_scheme.
#pragma once

#include "base/job.h"

// The list ends with an entry whose name is NULL.
extern const operation vector_operations[];
