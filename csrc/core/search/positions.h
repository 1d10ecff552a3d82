/* A set of positions that numbers them in the order met. */
#ifndef SG_POSITIONS_H
#define SG_POSITIONS_H

#include "../base/hash_set.h"
#include "search.h"

typedef struct {
    sg_hash_set names; /* each is a number plus one */
    sg_buffer ends;    /* uint64_t: where each position's key ends */
    sg_buffer keys;    /* the piles, 7 bits to a byte */
} sg_positions;

/* Finds a position's number, adding the position if it is new. */
sg_status sg_positions_find(sg_positions *set, sg_memory *memory, sg_position position,
                            uint32_t *number, sg_slice *slice);
/* `piles` must have room for the longest position in the set. */
sg_position sg_positions_read(const sg_positions *set, uint32_t number, int64_t *piles);
void sg_positions_release(sg_positions *set, sg_memory *memory);

#endif
