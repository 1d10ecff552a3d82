/* What the 512-bit loops share. The kernel that includes this defines SG_TARGET first. */
#ifndef SG_AVX512_H
#define SG_AVX512_H

#include "../base/bits.h"
#include "avx2.h"

#include <immintrin.h>

/* The truth tables of the three inputs of ternary logic, from which those of functions are made. */
enum { A = 0xf0, B = 0xcc, C = 0xaa };
#define LOGIC(function, a, b, c) _mm512_ternarylogic_epi64(a, b, c, (function) & 0xff)

SG_TARGET static __m512i load(const void *from) { return _mm512_loadu_si512(from); }

SG_TARGET static void store(void *to, __m512i bits) { _mm512_storeu_si512(to, bits); }

SG_TARGET static __mmask16 nonzero(__m512i bits) { return _mm512_test_epi32_mask(bits, bits); }

/* The XORs of 32 pairs from `first` on, each with one more value. */
SG_TARGET static __m512i xors_with(sg_pairs pairs, size_t first, __m512i value)
{
    return LOGIC(A ^ B ^ C, load(pairs.a + first), value, load(pairs.b + first));
}

SG_TARGET static __m512i xors(sg_pairs pairs, size_t vector)
{
    return _mm512_xor_si512(load(pairs.a + 32 * vector), load(pairs.b + 32 * vector));
}

#endif
