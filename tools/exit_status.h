/* Of lockstep and lockstep-verify. */
#pragma once

typedef enum exit_status {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_OTHER_REVISION = 3
} exit_status;

/* The status of two files together. */
static inline exit_status worse_status(exit_status a, exit_status b)
{
    static const int rank[] = {
        [STATUS_OK] = 0, [STATUS_OTHER_REVISION] = 1, [STATUS_DIFFERENT] = 2, [STATUS_BAD_INPUT] = 3};
    return rank[a] > rank[b] ? a : b;
}
