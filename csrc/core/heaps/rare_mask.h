/* The mask that sorts heaps into common and rare, and the list of the rare ones.

   The colour of a value at a heap is the parity of (2 * value + phase) & mask, where the phase is
   the parity of what a splitting take leaves of that heap. Heaps of colour 1 are common. A split
   into two common heaps always has colour 0, so a value of colour 1 that no split with a rare part
   reaches is reached by no split at all. That holds for any mask; a good one leaves few rare.

   Given its colour, one bit of a value follows from the others. The value without that bit is its
   code. Codes XOR as their values do, and those of one colour have the order of their values. */
#ifndef SG_RARE_MASK_H
#define SG_RARE_MASK_H

#include "../base/bits.h"
#include "../base/memory.h"
#include "heaps.h"

typedef struct {
    uint32_t bits;  /* 0 while no mask leaves few heaps rare */
    uint32_t below; /* the bits of a value below the one that its code leaves out */
    unsigned phase; /* the parity of the first splitting take */
} sg_colours;

static inline bool sg_is_common(sg_colours colours, uint64_t heap, uint32_t value)
{
    uint32_t bits = (2 * value + (uint32_t)((heap + colours.phase) & 1)) & colours.bits;
    bits ^= bits >> 8;
    return 0x6996 >> ((bits ^ bits >> 4) & 15) & 1;
}

static inline uint32_t sg_code_of(sg_colours colours, uint32_t value)
{
    return (value & colours.below) | (value >> 1 & ~colours.below);
}

static inline uint32_t sg_value_of(sg_colours colours, uint64_t heap, uint32_t code, bool common)
{
    uint32_t value = code + (code & ~colours.below);
    return value + (colours.below + 1) * (sg_is_common(colours, heap, value) != common);
}

typedef struct {
    uint32_t heap, value;
} sg_heap_value;

typedef struct {
    sg_colours colours;
    uint64_t counted; /* the heaps below this are in `counts` */
    uint64_t listed;  /* the rare heaps below this are in `rare` */
    uint64_t due;     /* the size at which to look for a better mask */
    size_t rare_count, rare_due;
    uint32_t span;
    sg_buffer counts; /* uint32_t: how often each 2 * value + phase occurs */
    sg_buffer sums;   /* int64_t: scratch for their transform */
    sg_buffer rare;   /* sg_heap_value, ascending, without heap 0 */
} sg_mask;

/* How many of the counted heaps are common and have a code. */
static inline uint64_t sg_frequency(const sg_mask *mask, uint32_t code)
{
    const uint32_t *counts = mask->counts.data;
    uint64_t sum = 0;
    for (unsigned heap = 0; heap < 2; heap++)
        sum += counts[2 * sg_value_of(mask->colours, heap, code, true) +
                      (heap + mask->colours.phase) % 2];
    return sum;
}

/* Brings the mask and the list up to `count` heaps, whose values are all below `span`. `takes` are
   those that may split. */
sg_status sg_mask_update(sg_mask *mask, sg_memory *memory, const uint64_t *takes, size_t take_count,
                         const uint16_t *values, uint64_t count, uint32_t span, sg_slice *slice);
/* Spares the next update the heaps up to `count`, as far as they are common and within the span.
   Other threads may read the colours and the list meanwhile. */
void sg_mask_follow(sg_mask *mask, const uint16_t *values, uint64_t count);
void sg_mask_release(sg_mask *mask, sg_memory *memory);

#endif
