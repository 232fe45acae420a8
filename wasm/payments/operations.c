#include "payments/operations.h"

#include "payments/transfer.h"

const operation payment_operations[] = {
    {"range_generators_vartime", 16, range_generators_vartime, DETERMINISTIC},
    {"range_begin", 1, range_begin, RANDOM},
    {"sign", 1, transfer_sign, RANDOM},
    {"weigh_vartime", 1, transfer_weigh_vartime, RANDOM},
    {0},
};
