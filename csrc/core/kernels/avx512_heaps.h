/* The inner loops of nim-sequences, in 512-bit intrinsics. */
#include "avx512.h"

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

/* Zero in each of 32 pairs whose XOR is the value. */
SG_TARGET static __m512i misses(sg_pairs pairs, size_t first, __m512i value)
{
    return LOGIC(A ^ B ^ C, load(pairs.a + first), value, load(pairs.b + first));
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
        __m512i a = misses(pairs, first, wanted), b = misses(pairs, first + 32, wanted);
        __m512i c = misses(pairs, first + 64, wanted), d = misses(pairs, first + 96, wanted);
        if (!zeros(_mm512_min_epu16(_mm512_min_epu16(a, b), _mm512_min_epu16(c, d))))
            continue;
        uint64_t low = zeros(a) | zeros(b) << 32, high = zeros(c) | zeros(d) << 32;
        return first + (high ? 64 : 0) + sg_top_bit(high ? high : low) + 1;
    }
    return 0;
}

/* Marking stores a byte a pair, which no vector does. But soon nearly every XOR is marked already,
   so `mark_xors` looks 32 at a time up in a bit set of the unmarked values, and marks only hits. */
enum {
    WINDOW = 1024 - 32, /* values in that bit set, which is two vectors with a clear word on top */
    PRELUDE = 512,      /* pairs marked plainly first, while most would be hits */
    RUN = 8192,         /* the most pairs between two updates of the set */
    MARKS_A_STEP = 24
};

typedef struct {
    __m512i low, high; /* a bit for each unmarked value, from `first` on */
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

SG_TARGET static __m512i xors(sg_pairs pairs, size_t vector)
{
    return _mm512_xor_si512(load(pairs.a + 32 * vector), load(pairs.b + 32 * vector));
}

/* A bit for each of 32 values that is unmarked. All outside the window meet its clear word. */
SG_TARGET static inline uint32_t hits_of(__m512i places, const window *set)
{
    __m512i index = _mm512_min_epu16(_mm512_srli_epi16(places, 4), _mm512_set1_epi16(63));
    __m512i word = _mm512_permutex2var_epi16(set->low, index, set->high);
    return _mm512_test_epi16_mask(_mm512_shrdv_epi16(word, word, places), _mm512_set1_epi16(1));
}

/* Marks the XORs of a run that the window has as unmarked. Finding, listing and marking them are
   three loops, since a load may have to wait for the address of every store before it. */
SG_TARGET static void mark_run(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    const window set = window_of(row, first, span);
    const __m512i start = _mm512_set1_epi16((short)first);
    _Alignas(64) uint32_t hits[RUN / 32 + 64];
    uint16_t listed[RUN + 32];
    size_t vectors = pairs.count / 32, count = 0;
    for (size_t k = 0; !first && k < vectors; k++) /* which saves an instruction */
        hits[k] = hits_of(xors(pairs, k), &set);
    for (size_t k = 0; first && k < vectors; k++)
        hits[k] = hits_of(_mm512_sub_epi16(xors(pairs, k), start), &set);
    SG_UNROLLED
    for (size_t k = 0; k < 64; k += 16)
        store(hits + vectors + k, _mm512_setzero_si512());
    for (size_t base = 0; base < vectors; base += 64) {
        uint64_t busy = 0;
        for (size_t k = 0; k < 64; k += 16)
            busy |= (uint64_t)nonzero(load(hits + base + k)) << k;
        for (; busy; busy &= busy - 1) {
            size_t k = base + sg_low_bit(busy);
            store(listed + count, _mm512_maskz_compress_epi16(hits[k], xors(pairs, k)));
            count += (size_t)__builtin_popcount(hits[k]);
        }
    }
    store(listed + count, xors(pairs, 0)); /* the last turn may run past the hits */
    for (size_t i = 0; i < count; i += 16) {
        uint64_t words[4];
        SG_UNROLLED
        for (size_t k = 0; k < 4; k++)
            words[k] = sg_load(listed + i + 4 * k);
        SG_UNROLLED
        for (size_t k = 0; k < 4; k++)
            sg_mark_four(words[k], row);
    }
}

SG_TARGET static uint32_t mark_xors(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    if (first >= 4 * WINDOW || pairs.count < 4 * (size_t)PRELUDE) {
        sg_mark_xors_plainly(pairs, row);
        return span;
    }
    size_t at = PRELUDE + pairs.count % 32;
    if (!first) /* which serves the later windows too */
        sg_mark_xors_plainly((sg_pairs){pairs.a, pairs.b, at}, row);
    for (size_t run = 0; at < pairs.count; at += run) {
        run = (size_t)sg_min(sg_min(at / 32 * 32, RUN), pairs.count - at);
        mark_run((sg_pairs){pairs.a + at, pairs.b + at, run}, row, first, span);
    }
    return first + WINDOW;
}
