/* The inner loops in portable C, written to vectorise.

   Each kernel's file includes this once, with SG_TARGET naming its instruction set and SG_LOOPS
   its table, so the kernels share one source but for what a file supplies itself. */
#include "kernels.h"

#include <string.h>

SG_TARGET static bool any_clear(const uint64_t *a, const uint64_t *b, unsigned shift, size_t words)
{
    uint64_t all = UINT64_MAX;
    if (shift)
        for (size_t i = 0; i < words; i++)
            all &= a[i] | b[i] >> shift | b[i + 1] << (64 - shift);
    else
        for (size_t i = 0; i < words; i++)
            all &= a[i] | b[i];
    return all != UINT64_MAX;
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

SG_TARGET static size_t find_xor(sg_pairs pairs, int16_t value)
{
    size_t stop = pairs.count;
    for (size_t run = 256; stop; run = pairs.count - stop < 4096 ? 256 : 2048) {
        size_t first = stop > run ? stop - run : 0;
        int16_t least = INT16_MAX;
        for (size_t i = first; i < stop; i++) {
            int16_t difference = (int16_t)(pairs.a[i] ^ pairs.b[i] ^ value);
            least = (int16_t)(difference < least ? difference : least);
        }
        if (!least)
            break;
        stop = first;
    }
    return stop;
}

#ifndef SG_HAS_INTRINSICS
enum { MARKS_A_STEP = 1 };

static void sieve(const sg_sieve *job, const uint64_t *open, size_t blocks, uint8_t *found)
{
    unsigned down = job->shift, up = 63 - down;
    for (size_t start = 0; start < blocks * SG_SIEVE_WORDS; start += SG_SIEVE_WORDS) {
        const uint64_t *a = job->a + start, *b = job->b + start;
        uint64_t still[SG_SIEVE_WORDS], left = 1;
        memcpy(still, open, sizeof still);
        for (size_t plane = 0, at = 0; left && plane < job->planes; plane++, at += job->stride) {
            uint64_t closed = left = 0;
            for (size_t i = 0; i < SG_SIEVE_WORDS; i++) {
                uint64_t either = a[at + i] | b[at + i] >> down | b[at + i + 1] << 1 << up;
                closed |= still[i] & ~either;
                left |= still[i] &= either;
            }
            found[plane] |= closed != 0;
        }
    }
}

static void cover(uint64_t *covered, const sg_planes *planes, const sg_witness *witnesses,
                  size_t count)
{
    uint64_t sum[SG_LANE_WORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t bit = planes->origin - witnesses[i].distance;
        const uint64_t *words = planes->words + witnesses[i].value * planes->stride + bit / 64;
        for (size_t k = 0; k < SG_LANE_WORDS; k++)
            sum[k] |= words[k] >> bit % 64 | words[k + 1] << 1 << (63 - bit % 64);
    }
    for (size_t k = 0; k < SG_LANE_WORDS; k++)
        covered[k] |= sum[k];
}

static uint32_t mark_xors(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    (void)first;
    sg_mark_xors_plainly(pairs, row);
    return span;
}
#endif

const sg_loops SG_LOOPS = {sieve, any_clear, min_of_max8, min_of_max32,
                           cover, find_xor,  mark_xors,   MARKS_A_STEP};
