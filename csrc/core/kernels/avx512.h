/* What the 512-bit loops share. */
#ifndef SG_AVX512_H
#define SG_AVX512_H

#include "../base/bits.h"
#include "kernels.h"

#include <immintrin.h>

#define SG_TARGET __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,popcnt")))

/* The truth tables of the three inputs of ternary logic, from which those of functions are made. */
enum { A = 0xf0, B = 0xcc, C = 0xaa };
#define LOGIC(function, a, b, c) _mm512_ternarylogic_epi64(a, b, c, (function) & 0xff)

SG_TARGET static __m512i load(const void *from) { return _mm512_loadu_si512(from); }

SG_TARGET static void store(void *to, __m512i bits) { _mm512_storeu_si512(to, bits); }

SG_TARGET static __mmask16 nonzero(__m512i bits) { return _mm512_test_epi32_mask(bits, bits); }

#endif
