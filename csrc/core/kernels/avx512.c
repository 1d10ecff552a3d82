/* The inner loops for AVX-512. */
#include "kernels.h"

#if SG_X86_KERNELS
#define SG_TARGET __attribute__((target("avx512f,avx512bw,avx512vl")))
#define SG_LOOPS sg_avx512_loops
#include "intrinsics.h"
#include "loops.h"
#endif
