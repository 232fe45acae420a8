#include "joint/shuffle.h"

#include "joint/sort.h"

const operation shuffle_operations[] = {
    {"sort_records", 1, sort_records, DETERMINISTIC},
    {"shuffle_refresh", 96, shuffle_refresh, DETERMINISTIC},
    {"shuffle_unpack", 1, shuffle_unpack, DETERMINISTIC},
    {"shuffle_commit", 192, shuffle_commit, DETERMINISTIC},
    {"shuffle_challenges", 1024, shuffle_challenges, DETERMINISTIC},
    {"shuffle_accumulate", 1, shuffle_accumulate, DETERMINISTIC},
    {"shuffle_chain", 86, shuffle_chain, DETERMINISTIC},
    {"shuffle_announce", 1, shuffle_announce, DETERMINISTIC},
    {"shuffle_respond_rows", 512, shuffle_respond_rows, DETERMINISTIC},
    {"shuffle_respond_totals", 1, shuffle_respond_totals, DETERMINISTIC},
    {"shuffle_weigh_rows_vartime", 1, shuffle_weigh_rows_vartime, DETERMINISTIC},
    {"shuffle_weigh_totals_vartime", 1, shuffle_weigh_totals_vartime, DETERMINISTIC},
    {0},
};
