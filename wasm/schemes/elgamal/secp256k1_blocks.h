// ElGamal on blocks of bytes: (C1, C2) = (r * G, r * P + M), where the point M embeds the block.
#pragma once

#include "base/job.h"

// It ends with an entry whose name is NULL.
extern const operation secp256k1_operations[];
