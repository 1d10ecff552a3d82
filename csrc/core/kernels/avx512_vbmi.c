/* The inner loops for AVX-512 with its byte shuffles, as Ice Lake, Zen 4 and later have it. */
#include "kernels.h"

#if SG_X86_KERNELS
#define SG_TARGET __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")))
#include "avx512_split.h"

enum { BYTES_A_STEP = 200, VECTORS = SG_GROUP_BYTES / 64 };

/* 0 to 63. */
SG_TARGET static __m512i byte_places(void)
{
    const long long first = 0x0706050403020100, step = 8 * SG_EACH_BYTE;
    return _mm512_setr_epi64(first, first + step, first + 2 * step, first + 3 * step,
                             first + 4 * step, first + 5 * step, first + 6 * step,
                             first + 7 * step);
}

/* A load across two cache lines costs two, so all but the ends are picked out of whole lines. */
SG_TARGET static inline void or_entry(__m512i sum[VECTORS], const uint8_t *bytes)
{
    size_t skipped = (uintptr_t)bytes % 64;
    __m512i places = _mm512_add_epi8(byte_places(), _mm512_set1_epi8((char)skipped));
    __m512i line = load(bytes + (64 - skipped));
    sum[0] = _mm512_or_si512(sum[0], load(bytes));
    SG_UNROLLED
    for (size_t k = 1; k + 1 < VECTORS; k++) {
        __m512i next = load(bytes + (64 * (k + 1) - skipped));
        /* NOLINTNEXTLINE(portability-no-assembler): or the compiler loads each line twice */
        __asm__("" : "+v"(next));
        sum[k] = _mm512_or_si512(sum[k], _mm512_permutex2var_epi8(line, places, next));
        line = next;
    }
    sum[VECTORS - 1] = _mm512_or_si512(sum[VECTORS - 1], load(bytes + SG_GROUP_BYTES - 64));
}

SG_TARGET static void or_groups(uint8_t *rows, uint32_t plane, const uint8_t *origin,
                                const uint32_t *distances, const sg_group *groups, size_t count)
{
    for (const sg_group *group = groups; group < groups + count; group++) {
        uint8_t *row = rows + (size_t)(group->row ^ plane) * SG_GROUP_BYTES;
        __m512i sum[VECTORS];
        SG_UNROLLED
        for (size_t k = 0; k < VECTORS; k++)
            sum[k] = load(row + 64 * k);
        for (size_t i = group->first; i < group->stop; i++)
            or_entry(sum, origin - distances[i]);
        SG_UNROLLED
        for (size_t k = 0; k < VECTORS; k++)
            store(row + 64 * k, sum[k]);
    }
}

SG_TARGET static uint64_t zeros(__m512i words) { return _mm512_testn_epi16_mask(words, words); }

SG_TARGET static size_t find_xor(sg_pairs pairs, int16_t value)
{
    enum { RUN = 128 };
    if (pairs.count < RUN)
        return sg_find_xor_plainly(pairs, value);
    const __m512i wanted = _mm512_set1_epi16(value);
    /* The last run may overlap the one before, which held no match. */
    for (size_t first = pairs.count; first;) {
        first = first > RUN ? first - RUN : 0;
        __m512i a = xors_with(pairs, first, wanted), b = xors_with(pairs, first + 32, wanted);
        __m512i c = xors_with(pairs, first + 64, wanted), d = xors_with(pairs, first + 96, wanted);
        if (!zeros(_mm512_min_epu16(_mm512_min_epu16(a, b), _mm512_min_epu16(c, d))))
            continue;
        uint64_t low = zeros(a) | zeros(b) << 32, high = zeros(c) | zeros(d) << 32;
        return first + (high ? 64 : 0) + sg_top_bit(high ? high : low) + 1;
    }
    return 0;
}

enum { WINDOW = 1024 - 32, PRELUDE = 512, MARKS_A_STEP = 24 };

typedef struct {
    __m512i low, high; /* a bit for each unmarked value, from `first` on; then a clear word */
} window;

SG_TARGET static window window_of(const uint8_t *row, uint32_t first, uint32_t span)
{
    _Alignas(64) uint64_t bits[16] = {0};
    size_t count = (size_t)sg_min(span - first, WINDOW);
    for (size_t k = 0; 64 * k < count; k++) {
        __mmask64 within = count - 64 * k > 32 ? UINT64_MAX : UINT32_MAX;
        __m512i marks = _mm512_maskz_loadu_epi8(within, row + first + 64 * k);
        bits[k] = _mm512_mask_testn_epi8_mask(within, marks, marks);
    }
    return (window){load(bits), load(bits + 8)};
}

/* A bit for each of 32 values that is unmarked. All outside the window meet its clear word. */
SG_TARGET static inline uint32_t hits_of(__m512i places, const window *set)
{
    __m512i index = _mm512_min_epu16(_mm512_srli_epi16(places, 4), _mm512_set1_epi16(63));
    __m512i word = _mm512_permutex2var_epi16(set->low, index, set->high);
    return _mm512_test_epi16_mask(_mm512_shrdv_epi16(word, word, places), _mm512_set1_epi16(1));
}

SG_TARGET static inline void find_hits(uint32_t *hits, sg_pairs pairs, const uint8_t *row,
                                       uint32_t first, uint32_t span)
{
    const window set = window_of(row, first, span);
    const __m512i start = _mm512_set1_epi16((short)first);
    size_t vectors = pairs.count / 32;
    for (size_t k = 0; !first && k < vectors; k++) /* which saves an instruction */
        hits[k] = hits_of(xors(pairs, k), &set);
    for (size_t k = 0; first && k < vectors; k++)
        hits[k] = hits_of(_mm512_sub_epi16(xors(pairs, k), start), &set);
}

SG_TARGET static inline size_t list_hits(uint16_t *list, __m512i values, uint32_t hits)
{
    store(list, _mm512_maskz_compress_epi16(hits, values));
    return (size_t)__builtin_popcount(hits);
}

#include "avx512_marks.h"

/* `cover` waits on the cache and `flip` is too short to matter: neither is quicker in 512 bits. */
const sg_loops sg_avx512_vbmi_loops = {SG_OWN_LOOPS,         .cover = sg_avx2_cover,
                                       .flip = sg_avx2_flip, .or_groups = or_groups,
                                       .find_xor = find_xor, .bytes_a_step = BYTES_A_STEP};
#endif
