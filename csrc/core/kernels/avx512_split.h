/* The inner loops of the split game's recurrences, in 512-bit intrinsics. */
#include "avx512.h"

/* The 512 bits from bit `first` on. It reads a byte more. */
SG_TARGET static __m512i load_bits(const uint8_t *set, uint64_t first)
{
    const __m128i down = _mm_cvtsi32_si128((int)(first % 8));
    const __m128i up = _mm_cvtsi32_si128(8 - (int)(first % 8));
    return _mm512_or_si512(_mm512_srl_epi64(load(set + first / 8), down),
                           _mm512_sll_epi64(load(set + first / 8 + 1), up));
}

SG_TARGET static sg_closes copy_plane(sg_sieve_plane *copy, const uint8_t *a, uint64_t a_first,
                                      const uint8_t *b, uint64_t b_first)
{
    __m512i smaller[2], larger[3];
    SG_UNROLLED
    for (size_t k = 0; k < 2; k++)
        store(copy->smaller + 64 * k, smaller[k] = load_bits(a + 64 * k, a_first));
    SG_UNROLLED
    for (size_t k = 0; k < 3; k++)
        store(copy->larger + 64 * k, larger[k] = load_bits(b + 64 * k, b_first));
    if (!nonzero(LOGIC(~(A & B), smaller[0], smaller[1], smaller[1])) ||
        !nonzero(LOGIC(~(A & B & C), larger[0], larger[1], larger[2])))
        return SG_NONE;
    __m512i any = LOGIC(A | B | C, larger[0], larger[1], larger[2]);
    return nonzero(LOGIC(A | B | C, any, smaller[0], smaller[1])) ? SG_SOME : SG_ALL;
}

SG_TARGET static sg_sieved sieve(const uint8_t *open, uint8_t *left, const sg_sieve_plane *planes,
                                 size_t count, size_t lag)
{
    __m512i still[4], found[2] = {_mm512_setzero_si512(), _mm512_setzero_si512()};
    SG_UNROLLED
    for (size_t k = 0; k < 4; k++)
        still[k] = load(open + 64 * k);
    for (const sg_sieve_plane *plane = planes; plane < planes + count; plane++) {
        /* The piles lie half a vector apart, so the second's parts are made from the first's. */
        const uint8_t *from = plane->larger + lag;
        __m512i low = load(from), high = load(from + 64), bit = _mm512_set1_epi32((int)plane->bit);
        __m512i last = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)(from + 128)));
        __m512i larger[4] = {low, high, _mm512_alignr_epi64(high, low, 4),
                             _mm512_alignr_epi64(last, high, 4)};
        SG_UNROLLED
        for (size_t k = 0; k < 4; k += 2) {
            __m512i x = LOGIC(A & (B | C), still[k], larger[k], load(plane->smaller));
            __m512i y = LOGIC(A & (B | C), still[k + 1], larger[k + 1], load(plane->smaller + 64));
            __m512i closed = LOGIC(A | (B ^ C), _mm512_xor_si512(still[k], x), still[k + 1], y);
            found[k / 2] = _mm512_mask_or_epi32(found[k / 2], nonzero(closed), found[k / 2], bit);
            still[k] = x;
            still[k + 1] = y;
        }
    }
    SG_UNROLLED
    for (size_t k = 0; k < 4; k++)
        store(left + 64 * k, still[k]);
    __m512i both = _mm512_or_si512(_mm512_unpacklo_epi32(found[0], found[1]),
                                   _mm512_unpackhi_epi32(found[0], found[1]));
    __m512i any = _mm512_or_si512(LOGIC(A | B | C, still[0], still[1], still[2]), still[3]);
    return (sg_sieved){(uint64_t)_mm512_reduce_or_epi64(both), nonzero(any) != 0};
}

SG_TARGET static sg_sieved sieve_near(uint8_t *open, const uint8_t *a, const uint8_t *b,
                                      uint64_t b_first, size_t stride, size_t count)
{
    __m512i still = load(open);
    sg_sieved result = {.alive = true};
    for (size_t plane = 0, at = 0; result.alive && plane < count; plane++, at += stride) {
        __m512i left = LOGIC(A & (B | C), still, load(a + at), load_bits(b + at, b_first));
        result.found |= (uint32_t)(_mm512_cmpneq_epi32_mask(still, left) != 0) << plane;
        result.alive = nonzero(left) != 0;
        still = left;
    }
    store(open, still);
    return result;
}

/* One store serves a run of eight places. */
SG_TARGET static void or_eight(uint8_t *bucket, const uint8_t *from)
{
    __m512i low = load(bucket), high = load(bucket + 64);
    __m256i last = _mm256_loadu_epi64(bucket + 128);
    SG_UNROLLED
    for (size_t k = 0; k < 8; k++) {
        low = _mm512_or_si512(low, load(from - k));
        high = _mm512_or_si512(high, load(from - k + 64));
        last = _mm256_or_si256(last, _mm256_loadu_epi64(from - k + 128));
    }
    store(bucket, low);
    store(bucket + 64, high);
    _mm256_storeu_epi64(bucket + 128, last);
}

/* In half vectors, since a bucket is aligned only to those, and is soon read again. */
SG_TARGET static void or_one(uint8_t *bucket, const uint8_t *from)
{
    SG_UNROLLED
    for (size_t k = 0; k < SG_BUCKET_BYTES; k += 32)
        _mm256_storeu_epi64(bucket + k, _mm256_or_si256(_mm256_loadu_epi64(bucket + k),
                                                        _mm256_loadu_epi64(from + k)));
}

SG_TARGET static void fill_buckets(uint8_t *buckets, uint8_t *used, const uint8_t *patterns,
                                   const uint8_t *set, size_t count)
{
    _Static_assert(SG_BUCKET_BYTES == 160, "two vectors and a half");
    for (size_t i = 0, run = 1; i < count; i += run) {
        uint8_t pattern = patterns[i], *bucket = buckets + (size_t)pattern * SG_BUCKET_BYTES;
        run = i + 8 <= count && sg_load(patterns + i) == SG_EACH_BYTE * pattern ? 8 : 1;
        if (!pattern)
            continue;
        if (!used[pattern]) {
            used[pattern] = 1;
            memset(bucket, 0, SG_BUCKET_BYTES);
        }
        if (run == 1)
            or_one(bucket, set - i);
        else
            or_eight(bucket, set - i);
    }
}

SG_TARGET static uint8_t least_byte(__m512i bytes)
{
    __m256i half =
        _mm256_min_epu8(_mm512_castsi512_si256(bytes), _mm512_extracti64x4_epi64(bytes, 1));
    __m128i part = _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return (uint8_t)_mm_cvtsi128_si32(
        _mm_minpos_epu16(_mm_min_epu8(part, _mm_srli_epi16(part, 8))));
}

SG_TARGET static uint8_t min_of_max8(const uint8_t *a, const uint8_t *b, size_t count)
{
    size_t odd = count % 64;
    __mmask64 first = ((uint64_t)1 << odd) - 1;
    __m512i least = _mm512_max_epu8(_mm512_mask_loadu_epi8(_mm512_set1_epi8(-1), first, a),
                                    _mm512_maskz_loadu_epi8(first, b));
    for (size_t i = odd; i < count; i += 64)
        least = _mm512_min_epu8(least, _mm512_max_epu8(load(a + i), load(b + i)));
    return least_byte(least);
}

SG_TARGET static int32_t min_of_max32(const int32_t *a, const int32_t *b, size_t count)
{
    size_t odd = count % 16;
    __mmask16 first = (__mmask16)((1U << odd) - 1);
    __m512i least =
        _mm512_max_epi32(_mm512_mask_loadu_epi32(_mm512_set1_epi32(INT32_MAX), first, a),
                         _mm512_maskz_loadu_epi32(first, b));
    for (size_t i = odd; i < count; i += 16)
        least = _mm512_min_epi32(least, _mm512_max_epi32(load(a + i), load(b + i)));
    return _mm512_reduce_min_epi32(least);
}

/* A lag is half a vector, so each vector of `b` is loaded once and serves every lag in turn. */
SG_TARGET static inline void take_lags(__m512i smaller, __m512i larger, __m512i lagged[SG_LAGS],
                                       __m512i lowest[SG_LAGS])
{
    lagged[3] = lagged[1];
    lagged[2] = lagged[0];
    lagged[1] = _mm512_alignr_epi64(larger, lagged[0], 4);
    lagged[0] = larger;
    SG_UNROLLED
    for (size_t lag = 0; lag < SG_LAGS; lag++)
        lowest[lag] = _mm512_min_epu8(lowest[lag], _mm512_max_epu8(smaller, lagged[lag]));
}

SG_TARGET static void lagged_min_of_max(const uint8_t *a, const uint8_t *b, size_t count,
                                        uint8_t least[SG_LAGS])
{
    const __m512i most = _mm512_set1_epi8(-1);
    __m512i lowest[SG_LAGS] = {most, most, most, most};
    __m512i lagged[SG_LAGS] = {load(b - 2 * (size_t)SG_LAG), load(b - 3 * (size_t)SG_LAG)};
    size_t i = 0;
#pragma GCC unroll 2
    for (; i + 64 <= count; i += 64)
        take_lags(load(a + i), load(b + i), lagged, lowest);
    if (i < count)
        take_lags(_mm512_mask_loadu_epi64(most, 0x0f, a + i),
                  _mm512_mask_loadu_epi64(most, 0x0f, b + i), lagged, lowest);
    for (size_t lag = 0; lag < SG_LAGS; lag++)
        least[lag] = least_byte(lowest[lag]);
}
