/* A set of lists of numbers, each stored once, with a note beside it. */
#include "lists.h"

#include "../base/bits.h"

#include <string.h>

static bool holds(const sg_lists *lists, uint32_t name, const uint32_t *items, size_t length)
{
    const uint32_t *held = sg_items(lists, name);
    if (sg_length(lists, name) != length)
        return false;
    while (length && held[length - 1] == items[length - 1])
        length--;
    return !length;
}

sg_status sg_lists_find(sg_lists *lists, sg_memory *memory, const uint32_t *items, size_t length,
                        uint32_t *name, sg_slice *slice)
{
    sg_hash_search search;
    SG_TRY(sg_hash_start(&lists->names, memory, sg_hash_of(items, length), &search, slice));
    slice->steps -= 30 + 3 * (int64_t)(length + lists->names.bits);
    for (uint32_t held; (held = sg_hash_next(&lists->names, &search));)
        if (holds(lists, held, items, length)) {
            *name = held;
            return SG_DONE;
        }
    uint64_t end = (uint64_t)lists->used + 2 + length;
    if (lists->names.count >= sg_min(slice->max_positions, SG_MOST_NAMES) || end >= SG_NO_NOTE)
        return SG_TOO_MANY;
    SG_TRY(sg_make_room(memory, &lists->words, end * sizeof *items, slice));
    *name = lists->used + 2;
    uint32_t *entry = sg_note(lists, *name);
    entry[0] = SG_NO_NOTE;
    entry[1] = (uint32_t)length;
    if (length)
        memcpy(entry + 2, items, length * sizeof *items);
    sg_hash_add(&lists->names, search, *name);
    lists->used = (uint32_t)end;
    return SG_DONE;
}

void sg_lists_release(sg_lists *lists, sg_memory *memory)
{
    sg_release(memory, &lists->words);
    sg_hash_release(&lists->names, memory);
    *lists = (sg_lists){0};
}
