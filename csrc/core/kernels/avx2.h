/* The 256-bit loops that the wider kernels borrow.

   Their tables point straight at these. A stub in a 512-bit kernel's file, jumping through the
   AVX2 table, slows the whole of a nim-sequence on Skylake. */
#ifndef SG_AVX2_H
#define SG_AVX2_H

#include "kernels.h"

enum { SG_AVX2_BYTES_A_STEP = 80 };

void sg_avx2_cover(uint8_t *covered, const uint8_t *origin, const sg_shifts *places);
void sg_avx2_flip(uint8_t *bytes, size_t count, unsigned bit);
void sg_avx2_or_groups(uint8_t *rows, uint32_t plane, const uint8_t *origin,
                       const uint32_t *distances, const sg_group *groups, size_t count);
size_t sg_avx2_find_xor(sg_pairs pairs, int16_t value);

#endif
