/* The loops that compilers do not vectorise well, in 256-bit intrinsics. */
#include "../base/bits.h"
#include "../base/bytes.h"
#include "avx2.h"

#include <immintrin.h>
#include <string.h>

#define SG_HAS_INTRINSICS

SG_TARGET static __m256i load(const void *from) { return _mm256_loadu_si256(from); }

SG_TARGET static bool is_zero(__m256i bits) { return _mm256_testz_si256(bits, bits); }

SG_TARGET static void store(void *to, __m256i bits) { _mm256_storeu_si256(to, bits); }

SG_TARGET static sg_sieved sieve(const uint8_t *open, uint8_t *left, const sg_sieve_plane *planes,
                                 size_t count, size_t lag)
{
    enum { VECTORS = SG_SIEVE_BYTES / 32 };
    __m256i still[2 * VECTORS], any = _mm256_setzero_si256();
    SG_UNROLLED
    for (size_t k = 0; k < 2 * (size_t)VECTORS; k++)
        still[k] = load(open + 32 * k);
    uint32_t found[2] = {0};
    for (const sg_sieve_plane *plane = planes; plane < planes + count; plane++) {
        /* The piles lie a vector apart, so they share nearly every load. */
        __m256i closed[2] = {_mm256_setzero_si256(), _mm256_setzero_si256()};
        for (size_t k = 0; k < VECTORS; k++)
            for (size_t pile = 0; pile < 2; pile++) {
                __m256i *bits = still + pile * VECTORS + k;
                __m256i either = _mm256_or_si256(load(plane->smaller + 32 * k),
                                                 load(plane->larger + lag + 32 * (k + pile)));
                closed[pile] = _mm256_or_si256(closed[pile], _mm256_andnot_si256(either, *bits));
                *bits = _mm256_and_si256(*bits, either);
            }
        for (size_t pile = 0; pile < 2; pile++)
            found[pile] |= plane->bit * !is_zero(closed[pile]);
    }
    SG_UNROLLED
    for (size_t k = 0; k < 2 * (size_t)VECTORS; k++) {
        store(left + 32 * k, still[k]);
        any = _mm256_or_si256(any, still[k]);
    }
    return (sg_sieved){found[0] | (uint64_t)found[1] << 32, !is_zero(any)};
}

SG_TARGET static sg_sieved sieve_near(uint8_t *open, const uint8_t *a, const uint8_t *b,
                                      uint64_t b_first, size_t stride, size_t count)
{
    const __m128i down = _mm_cvtsi32_si128((int)(b_first % 8));
    const __m128i up = _mm_cvtsi32_si128(8 - (int)(b_first % 8));
    __m256i still[2] = {load(open), load(open + 32)};
    sg_sieved result = {.alive = true};
    b += b_first / 8;
    for (size_t plane = 0, at = 0; result.alive && plane < count; plane++, at += stride) {
        __m256i closed = _mm256_setzero_si256();
        for (size_t k = 0; k < 2; k++) {
            __m256i larger = _mm256_or_si256(_mm256_srl_epi64(load(b + at + 32 * k), down),
                                             _mm256_sll_epi64(load(b + at + 32 * k + 1), up));
            __m256i either = _mm256_or_si256(load(a + at + 32 * k), larger);
            closed = _mm256_or_si256(closed, _mm256_andnot_si256(either, still[k]));
            still[k] = _mm256_and_si256(still[k], either);
        }
        result.found |= (uint32_t)!is_zero(closed) << plane;
        result.alive = !is_zero(_mm256_or_si256(still[0], still[1]));
    }
    store(open, still[0]);
    store(open + 32, still[1]);
    return result;
}

SG_TARGET static uint8_t least_byte(__m256i bytes)
{
    __m128i half = _mm_min_epu8(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1));
    return (uint8_t)_mm_cvtsi128_si32(
        _mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8))));
}

/* A lag is one vector, so each vector of `b` is loaded once and serves every lag in turn. */
SG_TARGET static void lagged_min_of_max(const uint8_t *a, const uint8_t *b, size_t count,
                                        uint8_t least[SG_LAGS])
{
    __m256i lowest[SG_LAGS], lagged[SG_LAGS];
    for (size_t lag = 0; lag < SG_LAGS; lag++) {
        lowest[lag] = _mm256_set1_epi8(-1);
        lagged[lag] = load(b - lag * SG_LAG);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += SG_LAG) {
        __m256i smaller = load(a + i);
        lagged[0] = load(b + i);
        for (size_t lag = 0; lag < SG_LAGS; lag++)
            lowest[lag] = _mm256_min_epu8(lowest[lag], _mm256_max_epu8(smaller, lagged[lag]));
        for (size_t lag = SG_LAGS - 1; lag; lag--)
            lagged[lag] = lagged[lag - 1];
    }
    for (size_t lag = 0; lag < SG_LAGS; lag++)
        least[lag] = least_byte(lowest[lag]);
}

/* The 256 bits from `shift` on, of a vector and the word that follows it. */
SG_TARGET static __m256i shifted(__m256i bits, __m256i next, int shift)
{
    __m256i above = _mm256_permute4x64_epi64(_mm256_blend_epi32(bits, next, 0x03), 0x39);
    return _mm256_or_si256(_mm256_srl_epi64(bits, _mm_cvtsi32_si128(shift)),
                           _mm256_sll_epi64(above, _mm_cvtsi32_si128(64 - shift)));
}

SG_TARGET static void cover(uint8_t *covered, const uint8_t *origin, const sg_shifts *places)
{
    __m256i all_low = _mm256_setzero_si256(), all_high = all_low;
    for (int shift = 0; shift < 8; shift++) {
        __m256i low = _mm256_setzero_si256(), high = low;
        uint8_t last = 0;
        for (size_t i = 0; i < places->counts[shift]; i++) {
            const uint8_t *bits = origin + places->offsets[shift][i];
            low = _mm256_or_si256(low, load(bits));
            high = _mm256_or_si256(high, load(bits + 32));
            last |= bits[64];
        }
        all_low = _mm256_or_si256(all_low, shifted(low, high, shift));
        all_high = _mm256_or_si256(all_high, shifted(high, _mm256_set1_epi64x(last), shift));
    }
    store(covered, all_low);
    store(covered + 32, all_high);
}

enum { BYTES_A_STEP = SG_AVX2_BYTES_A_STEP };

SG_TARGET static void or_groups(uint8_t *rows, uint32_t plane, const uint8_t *origin,
                                const uint32_t *distances, const sg_group *groups, size_t count)
{
    enum { VECTORS = SG_GROUP_BYTES / 32 };
    for (const sg_group *group = groups; group < groups + count; group++) {
        uint8_t *row = rows + (size_t)(group->row ^ plane) * SG_GROUP_BYTES;
        __m256i sum[VECTORS];
        SG_UNROLLED
        for (size_t k = 0; k < VECTORS; k++)
            sum[k] = load(row + 32 * k);
        for (size_t i = group->first; i < group->stop; i++) {
            const uint8_t *bytes = origin - distances[i];
            SG_UNROLLED
            for (size_t k = 0; k < VECTORS; k++)
                sum[k] = _mm256_or_si256(sum[k], load(bytes + 32 * k));
        }
        SG_UNROLLED
        for (size_t k = 0; k < VECTORS; k++)
            store(row + 32 * k, sum[k]);
    }
}

SG_TARGET static __m256i matches(sg_pairs pairs, size_t first, __m256i value)
{
    return _mm256_cmpeq_epi16(_mm256_xor_si256(value, load(pairs.a + first)),
                              load(pairs.b + first));
}

/* A bit for each of 32 pairs, in their order. */
SG_TARGET static uint64_t bits_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), 0xd8));
}

SG_TARGET static size_t find_xor(sg_pairs pairs, int16_t value)
{
    enum { RUN = 64 };
    if (pairs.count < RUN)
        return sg_find_xor_plainly(pairs, value);
    const __m256i wanted = _mm256_set1_epi16(value);
    /* The last run may overlap the one before, which held no match. */
    for (size_t first = pairs.count; first;) {
        first = first > RUN ? first - RUN : 0;
        __m256i a = matches(pairs, first, wanted), b = matches(pairs, first + 16, wanted);
        __m256i c = matches(pairs, first + 32, wanted), d = matches(pairs, first + 48, wanted);
        if (_mm256_movemask_epi8(_mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d))))
            return first + sg_top_bit(bits_of(a, b) | bits_of(c, d) << 32) + 1;
    }
    return 0;
}

/* Marking stores a byte a pair, which no vector does. But soon nearly every XOR is marked already,
   so `mark_xors` looks 32 at a time up in a bit set of the unmarked values, and marks only hits. */
enum {
    WINDOW = 512,   /* values in that bit set: four shuffle tables of 16 bytes */
    PRELUDE = 2048, /* pairs marked plainly first, while most would be hits */
    RUN = 2048,     /* the most pairs between two updates of the tables */
    MARKS_A_STEP = 6
};

/* A shuffle gives 0 for an index past 127. Byte j of the set is looked up at 64 + j, then 16 more
   each time, so the first table answers for all 64 bytes, and each later one for 16 fewer. Each
   holds the XOR of two neighbouring quarters, and the answers XOR to the right byte. */
SG_TARGET static void load_tables(const uint8_t *unmarked, __m256i tables[4])
{
    __m256i above = _mm256_setzero_si256();
    for (size_t k = 0; k < 4; k++) {
        const void *bytes = unmarked + 16 * (3 - k);
        __m256i quarter = _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
        tables[k] = _mm256_xor_si256(quarter, above);
        above = quarter;
    }
}

/* A bit for each of 32 pairs whose XOR is unmarked. Packing swaps pairs 8 to 15 with 16 to 23. */
SG_TARGET static inline uint32_t hits_of(const int16_t *a, const int16_t *b, uint32_t first,
                                         const __m256i tables[4])
{
    const __m256i seven = _mm256_set1_epi16(7);
    const __m256i powers = _mm256_set1_epi64x((long long)UINT64_C(0x8040201008040201));
    __m256i x = _mm256_xor_si256(load(a), load(b));
    __m256i y = _mm256_xor_si256(load(a + 16), load(b + 16));
    __m256i bit = _mm256_shuffle_epi8(
        powers, _mm256_packus_epi16(_mm256_and_si256(x, seven), _mm256_and_si256(y, seven)));
    __m256i index = _mm256_packus_epi16(_mm256_srli_epi16(x, 3), _mm256_srli_epi16(y, 3));
    index = _mm256_adds_epu8(_mm256_xor_si256(index, _mm256_set1_epi8((char)(first / 8))),
                             _mm256_set1_epi8(64));
    __m256i byte = _mm256_shuffle_epi8(tables[0], index);
    for (size_t k = 1; k < 4; k++) {
        index = _mm256_adds_epu8(index, _mm256_set1_epi8(16));
        byte = _mm256_xor_si256(byte, _mm256_shuffle_epi8(tables[k], index));
    }
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(byte, bit), bit));
}

/* Marks the XORs of a run's hits. Each pass takes one hit from every word that has any, so that no
   hit waits for the one before. */
SG_TARGET static inline void mark_hits(const int16_t *a, const int16_t *b, uint32_t *hits,
                                       uint8_t *row, uint8_t *unmarked)
{
    static const uint8_t pair_of[32] = {0,  1,  2,  3,  4,  5,  6,  7,  16, 17, 18,
                                        19, 20, 21, 22, 23, 8,  9,  10, 11, 12, 13,
                                        14, 15, 24, 25, 26, 27, 28, 29, 30, 31};
    static const uint8_t all_but[8] = {0xfe, 0xfd, 0xfb, 0xf7, 0xef, 0xdf, 0xbf, 0x7f};
    uint64_t busy = 0; /* a bit for each word of `hits` that is not 0 */
    for (size_t k = 0; k < RUN / 32; k += 8) {
        __m256i idle = _mm256_cmpeq_epi32(load(hits + k), _mm256_setzero_si256());
        busy |= (uint64_t)(_mm256_movemask_ps(_mm256_castsi256_ps(idle)) ^ 255) << k;
    }
    while (busy)
        for (uint64_t words = busy; words; words &= words - 1) {
            size_t k = sg_low_bit(words), i = 32 * k + pair_of[sg_low_bit(hits[k])];
            size_t value = (uint16_t)a[i] ^ (uint16_t)b[i];
            hits[k] &= hits[k] - 1;
            busy ^= words & (0 - words) & (0 - (uint64_t)!hits[k]);
            row[value] = 1;
            unmarked[value % WINDOW / 8] &= all_but[value % 8];
        }
}

SG_TARGET static uint32_t mark_xors(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    /* A byte index saturates from 2,040 on, and so many windows would not pay in any case. */
    if (first >= 3 * WINDOW || pairs.count < 2 * (size_t)PRELUDE) {
        sg_mark_xors_plainly(pairs, row);
        return span;
    }
    size_t at = PRELUDE + pairs.count % 32;
    if (!first) /* which serves the later windows too */
        sg_mark_xors_plainly((sg_pairs){pairs.a, pairs.b, at}, row);
    uint8_t unmarked[WINDOW / 8] = {0};
    for (size_t k = 0; k < WINDOW && first + k < span; k += 32) {
        int bits =
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(load(row + first + k), _mm256_setzero_si256()));
        memcpy(unmarked + k / 8, &bits, sizeof bits);
    }
    uint32_t hits[RUN / 32] = {0}; /* and clear again after each run */
    for (size_t run = RUN / 4; at < pairs.count;
         at += run, run = at < 4 * (size_t)RUN ? RUN / 2 : RUN) {
        __m256i tables[4];
        load_tables(unmarked, tables);
        const int16_t *a = pairs.a + at, *b = pairs.b + at;
        size_t count = (size_t)sg_min(run, pairs.count - at) / 32;
        /* A constant saves the first window an instruction. */
        for (size_t k = 0; !first && k < count; k++)
            hits[k] = hits_of(a + 32 * k, b + 32 * k, 0, tables);
        for (size_t k = 0; first && k < count; k++)
            hits[k] = hits_of(a + 32 * k, b + 32 * k, first, tables);
        mark_hits(a, b, hits, row, unmarked);
    }
    return first + WINDOW;
}
