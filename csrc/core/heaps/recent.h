/* The codes of the recent common heaps, as planes that creep along with the sequence.

   With one code to a plane, a heap is one bit of its code's plane. With eight, a heap is one byte
   in every plane, and its code picks the plane and the bit. Heaps that are rare, not yet solved, or
   below 1 are clear everywhere.

   Each plane grows into the bytes that the next has left behind, so they stay in the cache, and
   are moved back only when the last reaches the end of the buffer:

       | spent | plane 0 -> | plane 1 -> | ... | last plane -> | clear ...            | */
#ifndef SG_RECENT_H
#define SG_RECENT_H

#include "../kernels/kernels.h"
#include "rare_mask.h"

/* The most heaps in a block. */
enum { SG_BLOCK = SG_GROUP_BYTES };

typedef struct {
    unsigned shift; /* a plane holds 1 << shift codes: 0 or 3 */
    size_t planes;
    size_t reach; /* how many heaps before a block the planes hold; a multiple of SG_BLOCK */
} sg_recent_shape;

typedef struct {
    sg_recent_shape shape;
    uint32_t bits;   /* the mask that gave the codes */
    int64_t base;    /* the heap at the start of the buffer, a multiple of SG_BLOCK */
    uint64_t first;  /* of the latest block */
    uint64_t marked; /* the heaps below this are in the planes */
    size_t used;     /* the planes from this on are clear */
    sg_buffer planes;
    /* sg_heap_value, ascending. With eight codes to a plane: the heaps whose codes have none. */
    sg_buffer outliers;
    size_t outlier_count;
} sg_recent;

/* The reach, and room for what is cleared ahead of the last block and read behind the one before.
   It is an odd number of cache lines, so that the planes share the cache evenly. */
static inline size_t sg_recent_stride(sg_recent_shape shape)
{
    return ((shape.reach + 8 * (size_t)SG_BLOCK) << shape.shift) / 8 | 64;
}

/* All the planes, and as much again to creep through. */
static inline uint64_t sg_recent_bytes(sg_recent_shape shape)
{
    return 2 * (uint64_t)shape.planes * sg_recent_stride(shape);
}

/* The byte of a heap in the first plane. */
static inline uint8_t *sg_recent_at(const sg_recent *recent, uint64_t heap)
{
    return sg_aligned(recent->planes.data) +
           ((uint64_t)((int64_t)heap - recent->base) << recent->shape.shift) / 8;
}

/* Gets the planes ready for a block from `first`, a multiple of 8, when `count` heaps are solved.
   Up to `lag` of those, which is at most a block, may be left for a job to mark. */
sg_status sg_recent_prepare(sg_recent *recent, sg_memory *memory, sg_recent_shape shape,
                            sg_colours colours, const uint16_t *values, uint64_t count,
                            uint64_t first, size_t lag, sg_slice *slice);
/* Marks the heaps from `marked` up to `count`, at most a block, in the planes from `first` up to
   `stop`, and for the first plane lists the outliers. Once that is done for every plane, the caller
   sets `marked`. With eight codes to a plane, threads may do it for different planes at once. */
void sg_recent_mark(sg_recent *recent, sg_colours colours, const uint16_t *values, uint64_t count,
                    size_t first, size_t stop);
void sg_recent_release(sg_recent *recent, sg_memory *memory);

#endif
