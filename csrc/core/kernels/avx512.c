/* The inner loops for AVX-512, as Ice Lake, Zen 4 and later processors have it. */
#include "kernels.h"

#if SG_X86_KERNELS
#include "avx512_heaps.h"
#include "avx512_split.h"

/* These wait on the cache or are too short to matter, and are no quicker in 512 bits. */
static void cover(uint8_t *covered, const uint8_t *origin, const sg_shifts *places)
{
    sg_avx2_loops.cover(covered, origin, places);
}

static void flip(uint8_t *bytes, size_t count, unsigned bit)
{
    sg_avx2_loops.flip(bytes, count, bit);
}

const sg_loops sg_avx512_loops = SG_LOOPS_BY_NAME;
#endif
