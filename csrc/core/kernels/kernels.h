/* The inner loops, as one table of functions for each instruction set. */
#ifndef SG_KERNELS_H
#define SG_KERNELS_H

#include "../splitgame.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define SG_X86_KERNELS 1
#else
#define SG_X86_KERNELS 0
#endif

enum { SG_SIEVE_CLOSED = 1, SG_SIEVE_OPEN = 2 };

enum { SG_LANE_WORDS = 8 }; /* the words of `covered` */

/* Two streams of values, none negative. */
typedef struct {
    const int16_t *a, *b;
    size_t count;
} sg_pairs;

/* A plane of bits for each value, `stride` words apart. */
typedef struct {
    const uint64_t *words;
    size_t stride, origin;
} sg_planes;

typedef struct {
    uint16_t distance, value;
} sg_witness;

static inline void sg_mark_xors_plainly(sg_pairs pairs, uint8_t *row)
{
    for (size_t i = 0; i < pairs.count; i++)
        row[(uint16_t)pairs.a[i] ^ (uint16_t)pairs.b[i]] = 1;
}

typedef struct {
    /* Closes each open bit that is clear both in `a` and in `b` read from bit `shift` on. Says
       whether any bit was closed, and whether any is still open. Reads `words` + 1 of `b`. */
    unsigned (*sieve)(uint64_t *open, const uint64_t *a, const uint64_t *b, unsigned shift,
                      size_t words);
    /* The least of max(a[i], b[i]). */
    uint8_t (*min_of_max8)(const uint8_t *a, const uint8_t *b, size_t count);
    int32_t (*min_of_max32)(const int32_t *a, const int32_t *b, size_t count);
    /* ORs into `covered`, for each witness, the bits of its plane from origin - distance on. */
    void (*cover)(uint64_t *covered, const sg_planes *planes, const sg_witness *witnesses,
                  size_t count);
    /* Looks, from the end, for a pair whose XOR is `value`. Returns 0 if there is none, or else an
       index that the last such pair lies a little way below. */
    size_t (*find_xor)(sg_pairs pairs, int16_t value);
    /* Sets row[x] to 1 for each XOR x from `first` up to the value returned, and perhaps others.
       `first` is 0, or was returned before. XORs are below `span`, and the row is 32 longer. */
    uint32_t (*mark_xors)(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span);
    int marks_a_step;
} sg_loops;

const sg_loops *sg_loops_of(sg_kernel kernel);

extern const sg_loops sg_portable_loops, sg_avx2_loops, sg_avx512_loops;

#endif
