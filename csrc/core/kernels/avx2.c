/* The inner loops for AVX2. */
#include "kernels.h"

#if SG_X86_KERNELS
#define SG_TARGET __attribute__((target("avx2")))
#define SG_LOOPS sg_avx2_loops
#include "avx2_loops.h"
#include "loops.h"

SG_TARGET void sg_avx2_cover(uint8_t *covered, const uint8_t *origin, const sg_shifts *places)
{
    cover(covered, origin, places);
}

SG_TARGET void sg_avx2_flip(uint8_t *bytes, size_t count, unsigned bit) { flip(bytes, count, bit); }

SG_TARGET void sg_avx2_or_groups(uint8_t *rows, uint32_t plane, const uint8_t *origin,
                                 const uint32_t *distances, const sg_group *groups, size_t count)
{
    or_groups(rows, plane, origin, distances, groups, count);
}

SG_TARGET size_t sg_avx2_find_xor(sg_pairs pairs, int16_t value) { return find_xor(pairs, value); }
#endif
