/* The one hash set: growing it and emptying it. */
#include "hash_set.h"

#include <string.h>

sg_status sg_hash_grow(sg_hash_set *set, sg_memory *memory, const sg_slice *slice)
{
    unsigned bits = set->bits ? set->bits + 1 : 6;
    sg_buffer larger = {NULL, 0};
    SG_TRY(sg_reserve_zeros(memory, &larger, (uint64_t)sizeof(uint64_t) << bits, slice));
    const uint64_t *old = set->slots.data;
    uint64_t *slots = larger.data;
    size_t last = ((size_t)1 << bits) - 1;
    for (size_t left = set->count; left; old++) {
        size_t at = (size_t)(*old >> (64 - bits));
        while (*old && slots[at])
            at = (at + 1) & last;
        slots[at] |= *old;
        left -= *old != 0;
    }
    sg_release(memory, &set->slots);
    set->slots = larger;
    set->bits = bits;
    return SG_DONE;
}

void sg_hash_clear(sg_hash_set *set)
{
    set->count = 0;
    if (set->slots.data)
        memset(set->slots.data, 0, set->slots.bytes);
}

void sg_hash_release(sg_hash_set *set, sg_memory *memory)
{
    sg_release(memory, &set->slots);
    *set = (sg_hash_set){0};
}
