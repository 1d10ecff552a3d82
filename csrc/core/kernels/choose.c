/* The one place that knows which kernels exist, and which of them this processor runs. */
#include "kernels.h"

#if SG_X86_KERNELS
#include <cpuid.h>

/* The bits of XCR0 by which the operating system says that it saves the vector registers. macOS
   hides those of AVX-512 until their first use, so a Mac runs the AVX2 kernel. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

sg_kernel sg_best_kernel(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX))
        return SG_PORTABLE;
    /* NOLINTNEXTLINE(portability-no-assembler): the intrinsic needs a flag for the whole file */
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_YMM) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2))
        return SG_PORTABLE;
    if (!has_all(saved, SAVES_ZMM) || !has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512VL))
        return SG_AVX2;
    return has_all(c, bit_AVX512VBMI | bit_AVX512VBMI2) ? SG_AVX512_VBMI : SG_AVX512;
}

const sg_loops *sg_loops_of(sg_kernel kernel)
{
    static const sg_loops *const tables[] = {&sg_portable_loops, &sg_avx2_loops, &sg_avx512_loops,
                                             &sg_avx512_vbmi_loops};
    return tables[kernel];
}
#else
sg_kernel sg_best_kernel(void) { return SG_PORTABLE; }

const sg_loops *sg_loops_of(sg_kernel kernel)
{
    (void)kernel;
    return &sg_portable_loops;
}
#endif
