/* A set of positions that numbers them in the order met. */
#include "positions.h"

#include "../base/bits.h"

#include <string.h>

enum { LONGEST_PILE = 10 }; /* bytes, at 7 bits each */

static uint64_t key_start(const sg_positions *set, uint32_t number)
{
    return number ? ((const uint64_t *)set->ends.data)[number - 1] : 0;
}

static size_t write_key(sg_position position, uint8_t *key, uint64_t *hash)
{
    size_t length = 0;
    uint64_t mixed = position.count;
    for (size_t i = 0; i < position.count; i++) {
        uint64_t pile = (uint64_t)position.piles[i];
        mixed = sg_hash_with(mixed, pile);
        for (; pile > 127; pile >>= 7)
            key[length++] = (uint8_t)(pile | 128);
        key[length++] = (uint8_t)pile;
    }
    *hash = mixed;
    return length;
}

sg_status sg_positions_find(sg_positions *set, sg_memory *memory, sg_position position,
                            uint32_t *number, sg_slice *slice)
{
    /* The key is written where it will stay if it is new. */
    uint32_t count = set->names.count;
    uint64_t start = key_start(set, count), hash = 0;
    SG_TRY(sg_make_room(memory, &set->keys, start + LONGEST_PILE * position.count + 1, slice));
    uint8_t *keys = set->keys.data;
    size_t length = write_key(position, keys + start, &hash);
    slice->steps -= 80 + 4 * (int64_t)length;

    sg_hash_search search;
    SG_TRY(sg_hash_start(&set->names, memory, hash, &search, slice));
    for (uint32_t name; (name = sg_hash_next(&set->names, &search));) {
        *number = name - 1;
        uint64_t other = key_start(set, *number);
        if (key_start(set, name) - other == length &&
            memcmp(keys + other, keys + start, length) == 0)
            return SG_DONE;
    }
    if (count >= sg_min(slice->max_positions, SG_MOST_NAMES))
        return SG_TOO_MANY;
    SG_TRY(sg_make_room(memory, &set->ends, ((uint64_t)count + 1) * sizeof(uint64_t), slice));
    *number = count;
    ((uint64_t *)set->ends.data)[count] = start + length;
    sg_hash_add(&set->names, search, count + 1);
    return SG_DONE;
}

sg_position sg_positions_read(const sg_positions *set, uint32_t number, int64_t *piles)
{
    const uint8_t *keys = set->keys.data;
    uint64_t pile = 0, stop = key_start(set, number + 1);
    size_t count = 0;
    unsigned shift = 0;
    for (uint64_t at = key_start(set, number); at < stop; at++) {
        pile |= (uint64_t)(keys[at] & 127) << shift;
        shift += 7;
        if (keys[at] < 128) {
            piles[count++] = (int64_t)pile;
            pile = shift = 0;
        }
    }
    return (sg_position){piles, count};
}

void sg_positions_release(sg_positions *set, sg_memory *memory)
{
    sg_hash_release(&set->names, memory);
    sg_release(memory, &set->ends);
    sg_release(memory, &set->keys);
}
