/* The inner loops for AVX-512 as Skylake and Cascade Lake have it, with no byte shuffles. */
#include "kernels.h"

#if SG_X86_KERNELS
#define SG_TARGET __attribute__((target("avx512f,avx512bw,avx512vl,popcnt")))
#include "avx512_split.h"

enum { WINDOW = 1024, PRELUDE = 1024, MARKS_A_STEP = 8 };

/* Word j has bit k for the value first + 64 k + j, if that is unmarked. */
typedef struct {
    __m512i low, high; /* 32 words each */
} window;

SG_TARGET static __m512i with_unmarked(__m512i words, const uint8_t *marks, __m512i bit)
{
    __m256i bytes = _mm256_loadu_epi64(marks);
    return _mm512_mask_add_epi16(words, _mm256_testn_epi8_mask(bytes, bytes), words, bit);
}

SG_TARGET static window window_of(const uint8_t *row, uint32_t first, uint32_t span)
{
    window set = {_mm512_setzero_si512(), _mm512_setzero_si512()};
    __m512i bit = _mm512_set1_epi16(1);
    for (uint32_t value = first; value < sg_min(span, first + WINDOW); value += 64) {
        set.low = with_unmarked(set.low, row + value, bit);
        if (value + 32 < span)
            set.high = with_unmarked(set.high, row + value + 32, bit);
        bit = _mm512_add_epi16(bit, bit);
    }
    return set;
}

/* A hit stands for two neighbouring pairs, since no narrower lanes can be listed. Marking the other
   does no harm. The bit of a value outside the window is shifted away. */
SG_TARGET static inline void find_hits(uint32_t *hits, sg_pairs pairs, const uint8_t *row,
                                       uint32_t first, uint32_t span)
{
    const window set = window_of(row, first, span);
    const __m512i start = _mm512_set1_epi16((short)first), one = _mm512_set1_epi16(1);
#pragma GCC unroll 2
    for (size_t k = 0; k < pairs.count / 32; k++) {
        __m512i places = xors_with(pairs, 32 * k, start);
        __m512i bit = _mm512_sllv_epi16(one, _mm512_srli_epi16(places, 6));
        hits[k] = _mm512_test_epi32_mask(_mm512_permutex2var_epi16(set.low, places, set.high), bit);
    }
}

SG_TARGET static inline size_t list_hits(uint16_t *list, __m512i values, uint32_t hits)
{
    store(list, _mm512_maskz_compress_epi32((__mmask16)hits, values));
    return 2 * (size_t)__builtin_popcount(hits);
}

#include "avx512_marks.h"

/* These processors slow their clock for 512 bits, by more than the rare-value method would gain. */
const sg_loops sg_avx512_loops = {SG_OWN_LOOPS,
                                  .cover = sg_avx2_cover,
                                  .flip = sg_avx2_flip,
                                  .or_groups = sg_avx2_or_groups,
                                  .find_xor = sg_avx2_find_xor,
                                  .bytes_a_step = SG_AVX2_BYTES_A_STEP};
#endif
