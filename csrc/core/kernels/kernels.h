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

typedef struct {
    /* Closes each open bit that is clear both in `a` and in `b` read from bit `shift` on. Says
       whether any bit was closed, and whether any is still open. Reads `words` + 1 of `b`. */
    unsigned (*sieve)(uint64_t *open, const uint64_t *a, const uint64_t *b, unsigned shift,
                      size_t words);
    /* The least of max(a[i], b[i]). */
    uint8_t (*min_of_max8)(const uint8_t *a, const uint8_t *b, size_t count);
    int32_t (*min_of_max32)(const int32_t *a, const int32_t *b, size_t count);
} sg_loops;

const sg_loops *sg_loops_of(sg_kernel kernel);

extern const sg_loops sg_portable_loops, sg_avx2_loops, sg_avx512_loops;

#endif
