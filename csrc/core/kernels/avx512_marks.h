/* Marking the XORs of pairs, in 512-bit intrinsics.

   A mark is a byte stored for one pair, which no vector does. But soon nearly every XOR is marked
   already, so 32 at a time are looked up in a bit set of the unmarked values, and only the hits are
   marked. The kernel gives WINDOW, the values in that set; PRELUDE, the pairs to mark plainly
   first, while most would be hits; and `find_hits` and `list_hits`. */
#include "avx512.h"

enum { RUN = 8192 }; /* the most pairs between two updates of the set */

/* Marks the XORs of a run that the window has as unmarked. Finding, listing and marking them are
   three loops, since a load may have to wait for the address of every store before it. */
SG_TARGET static void mark_run(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    _Alignas(64) uint32_t hits[RUN / 32 + 64];
    uint16_t listed[RUN + 32];
    size_t vectors = pairs.count / 32, count = 0;
    find_hits(hits, pairs, row, first, span);
    SG_UNROLLED
    for (size_t k = 0; k < 64; k += 16)
        store(hits + vectors + k, _mm512_setzero_si512());
    for (size_t base = 0; base < vectors; base += 64) {
        uint64_t busy = 0;
        for (size_t k = 0; k < 64; k += 16)
            busy |= (uint64_t)nonzero(load(hits + base + k)) << k;
        for (; busy; busy &= busy - 1) {
            size_t k = base + sg_low_bit(busy);
            count += list_hits(listed + count, xors(pairs, k), hits[k]);
        }
    }
    store(listed + count, xors(pairs, 0)); /* the last turn may run past the hits */
    for (size_t i = 0; i < count; i += 16) {
        uint64_t words[4];
        SG_UNROLLED
        for (size_t k = 0; k < 4; k++)
            words[k] = sg_load(listed + i + 4 * k);
        SG_UNROLLED
        for (size_t k = 0; k < 4; k++)
            sg_mark_four(words[k], row);
    }
}

SG_TARGET static uint32_t mark_xors(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span)
{
    if (first >= 4 * WINDOW || pairs.count < 4 * (size_t)PRELUDE) {
        sg_mark_xors_plainly(pairs, row);
        return span;
    }
    size_t at = PRELUDE + pairs.count % 32;
    if (!first) /* which serves the later windows too */
        sg_mark_xors_plainly((sg_pairs){pairs.a, pairs.b, at}, row);
    for (size_t run = 0; at < pairs.count; at += run) {
        run = (size_t)sg_min(sg_min(at / 32 * 32, RUN), pairs.count - at);
        mark_run((sg_pairs){pairs.a + at, pairs.b + at, run}, row, first, span);
    }
    return first + WINDOW;
}
