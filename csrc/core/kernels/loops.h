/* The inner loops in portable C, written to vectorise.

   Each kernel's file includes this once, with SG_TARGET naming its instruction set and SG_LOOPS
   its table, so all kernels are the same source. */
#include "kernels.h"

SG_TARGET static unsigned sieve(uint64_t *restrict open, const uint64_t *restrict a,
                                const uint64_t *restrict b, unsigned shift, size_t words)
{
    uint64_t closed = 0, left = 0;
    if (shift) {
        for (size_t i = 0; i < words; i++) {
            uint64_t either = a[i] | b[i] >> shift | b[i + 1] << (64 - shift);
            closed |= open[i] & ~either;
            left |= open[i] &= either;
        }
    } else {
        for (size_t i = 0; i < words; i++) {
            uint64_t either = a[i] | b[i];
            closed |= open[i] & ~either;
            left |= open[i] &= either;
        }
    }
    return (closed ? SG_SIEVE_CLOSED : 0) | (left ? SG_SIEVE_OPEN : 0);
}

SG_TARGET static uint8_t min_of_max8(const uint8_t *a, const uint8_t *b, size_t count)
{
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i < count; i++) {
        uint8_t larger = a[i] > b[i] ? a[i] : b[i];
        least = larger < least ? larger : least;
    }
    return least;
}

SG_TARGET static int32_t min_of_max32(const int32_t *a, const int32_t *b, size_t count)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        int32_t larger = a[i] > b[i] ? a[i] : b[i];
        least = larger < least ? larger : least;
    }
    return least;
}

const sg_loops SG_LOOPS = {sieve, min_of_max8, min_of_max32};
