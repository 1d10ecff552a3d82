/* The inner loops in portable C, written to vectorise.

   The portable and AVX2 kernels each include this once, with SG_TARGET naming the instruction set
   and SG_LOOPS the table, so they share one source but for what a file supplies itself. */
#include "../base/bits.h"
#include "../base/bytes.h"
#include "kernels.h"

#include <string.h>

SG_TARGET static sg_closes copy_plane(sg_sieve_plane *restrict copy, const uint8_t *restrict a,
                                      uint64_t a_first, const uint8_t *restrict b, uint64_t b_first)
{
    uint64_t all_a = UINT64_MAX, all_b = UINT64_MAX, any = 0;
    for (size_t i = 0; i < SG_SIEVE_BYTES; i += 8) {
        uint64_t bits = sg_load_shifted(a + a_first / 8 + i, a_first % 8);
        sg_store(copy->smaller + i, bits);
        all_a &= bits;
        any |= bits;
    }
    for (size_t i = 0; i < SG_SIEVE_BYTES + SG_SIEVE_SLACK; i += 8) {
        uint64_t bits = sg_load_shifted(b + b_first / 8 + i, b_first % 8);
        sg_store(copy->larger + i, bits);
        all_b &= bits;
        any |= bits;
    }
    if (all_a == UINT64_MAX || all_b == UINT64_MAX)
        return SG_NONE;
    return any ? SG_SOME : SG_ALL;
}

SG_TARGET static void fill_buckets(uint8_t *restrict buckets, uint8_t *restrict used,
                                   const uint8_t *restrict patterns, const uint8_t *restrict set,
                                   size_t count)
{
    for (size_t i = 0, run = 1; i < count; i += run) {
        uint8_t pattern = patterns[i], *bucket = buckets + (size_t)pattern * SG_BUCKET_BYTES;
        run = i + 8 <= count && sg_load(patterns + i) == SG_EACH_BYTE * pattern ? 8 : 1;
        if (!pattern)
            continue;
        if (!used[pattern]) {
            used[pattern] = 1;
            memset(bucket, 0, SG_BUCKET_BYTES);
        }
        const uint8_t *from = set - i;
        if (run == 1)
            for (size_t k = 0; k < SG_BUCKET_BYTES; k++)
                bucket[k] |= from[k];
        else /* one store serves the whole run */
            for (ptrdiff_t k = 0; k < SG_BUCKET_BYTES; k++)
                bucket[k] |= from[k] | from[k - 1] | from[k - 2] | from[k - 3] | from[k - 4] |
                             from[k - 5] | from[k - 6] | from[k - 7];
    }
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

SG_TARGET static void flip(uint8_t *bytes, size_t count, unsigned bit)
{
    uint64_t low = UINT64_MAX / ((1U << bit) + 1);
    for (size_t i = 0; i < count; i += 8) {
        uint64_t word = sg_load(bytes + i);
        sg_store(bytes + i, (word & low) << bit | (word >> bit & low));
    }
}

#ifndef SG_HAS_INTRINSICS
enum { MARKS_A_STEP = 1, BYTES_A_STEP = 45 };

static size_t find_xor(sg_pairs pairs, int16_t value)
{
    size_t stop = pairs.count;
    for (size_t run = 64; stop; run = pairs.count - stop < 2048 ? 64 : 512) {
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
    return sg_find_xor_plainly((sg_pairs){pairs.a, pairs.b, stop}, value);
}

static sg_sieved sieve(const uint8_t *open, uint8_t *left, const sg_sieve_plane *planes,
                       size_t count, size_t lag)
{
    enum { WORDS = SG_SIEVE_BYTES / 8 };
    sg_sieved result = {0};
    for (size_t pile = 0; pile < 2; pile++, lag += SG_LAG) {
        uint64_t still[WORDS], any = 0;
        memcpy(still, open + pile * SG_SIEVE_BYTES, sizeof still);
        for (const sg_sieve_plane *plane = planes; plane < planes + count; plane++) {
            uint64_t closed = 0;
            for (size_t i = 0; i < WORDS; i++) {
                uint64_t either =
                    sg_load(plane->smaller + 8 * i) | sg_load(plane->larger + lag + 8 * i);
                closed |= still[i] & ~either;
                still[i] &= either;
            }
            result.found |= (uint64_t)plane->bit * (closed != 0) << 32 * pile;
        }
        for (size_t i = 0; i < WORDS; i++)
            any |= still[i];
        memcpy(left + pile * SG_SIEVE_BYTES, still, sizeof still);
        result.alive = result.alive || any;
    }
    return result;
}

static sg_sieved sieve_near(uint8_t *restrict open, const uint8_t *restrict a,
                            const uint8_t *restrict b, uint64_t b_first, size_t stride,
                            size_t count)
{
    sg_sieved result = {.alive = true};
    for (size_t plane = 0, at = 0; result.alive && plane < count; plane++, at += stride) {
        uint64_t closed = 0, left = 0;
        for (size_t i = 0; i < SG_SIEVE_SLACK; i += 8) {
            uint64_t either =
                sg_load(a + at + i) | sg_load_shifted(b + at + b_first / 8 + i, b_first % 8);
            uint64_t before = sg_load(open + i);
            closed |= before & ~either;
            left |= before & either;
            sg_store(open + i, before & either);
        }
        result.found |= (uint32_t)(closed != 0) << plane;
        result.alive = left != 0;
    }
    return result;
}

static void lagged_min_of_max(const uint8_t *a, const uint8_t *b, size_t count,
                              uint8_t least[SG_LAGS])
{
    for (size_t lag = 0; lag < SG_LAGS; lag++)
        least[lag] = min_of_max8(a, b - lag * SG_LAG, count);
}

static void cover(uint8_t *covered, const uint8_t *origin, const sg_shifts *places)
{
    enum { WORDS = SG_COVER_BYTES / 8 + 1 };
    memset(covered, 0, SG_COVER_BYTES);
    for (unsigned shift = 0; shift < 8; shift++) {
        uint64_t sum[WORDS] = {0};
        for (size_t i = 0; i < places->counts[shift]; i++)
            for (size_t k = 0; k < WORDS; k++)
                sum[k] |= sg_load(origin + places->offsets[shift][i] + 8 * k);
        sg_or_shifted(covered, (const uint8_t *)sum, shift, SG_COVER_BYTES);
    }
}

static void or_groups(uint8_t *restrict rows, uint32_t plane, const uint8_t *restrict origin,
                      const uint32_t *distances, const sg_group *groups, size_t count)
{
    for (const sg_group *group = groups; group < groups + count; group++) {
        uint8_t *row = rows + (size_t)(group->row ^ plane) * SG_GROUP_BYTES;
        /* Four entries share a store. Past the group's end its last one is repeated. */
        for (size_t i = group->first, last = group->stop - 1; i <= last; i += 4) {
            const uint8_t *a = origin - distances[i], *b = origin - distances[sg_min(i + 1, last)];
            const uint8_t *c = origin - distances[sg_min(i + 2, last)],
                          *d = origin - distances[sg_min(i + 3, last)];
            for (size_t k = 0; k < SG_GROUP_BYTES; k++)
                row[k] |= a[k] | b[k] | c[k] | d[k];
        }
    }
}

static uint32_t mark_xors(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    (void)first;
    sg_mark_xors_plainly(pairs, row);
    return span;
}
#endif

const sg_loops SG_LOOPS = {SG_OWN_LOOPS,         .cover = cover,
                           .flip = flip,         .or_groups = or_groups,
                           .find_xor = find_xor, .bytes_a_step = BYTES_A_STEP};
