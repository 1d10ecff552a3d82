/* A set of lists of numbers, each stored once, with a note beside it. */
#ifndef SG_LISTS_H
#define SG_LISTS_H

#include "../base/hash_set.h"

#define SG_NO_NOTE UINT32_MAX

/* A list is named by where its items start in `words`, which is never below 2. */
typedef struct {
    sg_buffer words; /* uint32_t: for each list its note, its length and its items */
    sg_hash_set names;
    uint32_t used;
} sg_lists;

/* Finds a list's name, adding the list if it is new. `items` must not lie in the set itself. */
sg_status sg_lists_find(sg_lists *lists, sg_memory *memory, const uint32_t *items, size_t length,
                        uint32_t *name, sg_slice *slice);
/* Leaves it empty. */
void sg_lists_release(sg_lists *lists, sg_memory *memory);

/* These pointers last until a list is added. */
static inline uint32_t *sg_items(const sg_lists *lists, uint32_t name)
{
    return (uint32_t *)lists->words.data + name;
}

static inline uint32_t *sg_note(const sg_lists *lists, uint32_t name)
{
    return sg_items(lists, name) - 2;
}

static inline uint32_t sg_length(const sg_lists *lists, uint32_t name)
{
    return *(sg_items(lists, name) - 1);
}

/* A list that is being written. */
typedef struct {
    sg_buffer words;
    size_t count;
} sg_stack;

static inline uint32_t *sg_stack_at(const sg_stack *stack, size_t index)
{
    return (uint32_t *)stack->words.data + index;
}

static inline sg_status sg_push(sg_stack *stack, sg_memory *memory, uint32_t word,
                                const sg_slice *slice)
{
    SG_TRY(sg_make_room(memory, &stack->words, ((uint64_t)stack->count + 16) * sizeof word, slice));
    *sg_stack_at(stack, stack->count++) = word;
    return SG_DONE;
}

#endif
