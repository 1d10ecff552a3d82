/* The inner loops for AVX2. */
#include "kernels.h"

#if SG_X86_KERNELS
#define SG_TARGET __attribute__((target("avx2")))
#define SG_LOOPS sg_avx2_loops
#include "avx2_loops.h"
#include "loops.h"
#endif
