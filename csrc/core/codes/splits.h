/* The inside of a code's solver: for each total, the values of its splits, as bit sets. */
#ifndef SG_SPLITS_H
#define SG_SPLITS_H

#include "../base/bits.h"
#include "../base/memory.h"
#include "codes.h"

/* A layer is for one column of the code. `top` is the last that is kept, or 0 for none. */
typedef struct {
    size_t top;
    bool open; /* whether it is the last column, and so holds more parts too */
} sg_layers;

/* The layers that the digits with this way need. */
sg_layers sg_layers_for(const sg_code *code, uint8_t way);

/* Splits in which no two parts are equal. Each part is added once, to every total at once. */
typedef struct {
    sg_layers layers;
    sg_buffer sets; /* for each total below `totals`, a set for each layer from 0 */
    uint32_t totals, next_part;
    size_t words;
} sg_distinct;

struct sg_splits {
    sg_memory memory;
    uint32_t count;
    size_t words; /* a power of two, with room for every value so far */
    /* Splits whose parts are not all equal: for each total, a set for each layer from 2, as wide as
       `words` then was. */
    sg_layers layers;
    sg_buffer sets, ends;
    sg_distinct distinct;
    sg_buffer tails; /* what the repeating digits reach: a word of each remainder, then the next */
    sg_buffer scratch;
    sg_buffer tally; /* of an all-but game: how many heaps have each value */
    uint32_t unused; /* the least value that no heap has */
};

typedef struct {
    const uint64_t *bits;
    size_t words;
} sg_values;

static inline sg_values sg_unequal_splits(const sg_splits *splits, uint64_t total, size_t layer)
{
    const uint64_t *ends = splits->ends.data;
    uint64_t start = total ? ends[total - 1] : 0;
    size_t words = (size_t)((ends[total] - start) / (splits->layers.top - 1));
    return (sg_values){(const uint64_t *)splits->sets.data + start + (layer - 2) * words, words};
}

static inline sg_values sg_distinct_splits(const sg_distinct *distinct, uint64_t total,
                                           size_t layer)
{
    size_t start = ((size_t)total * (distinct->layers.top + 1) + layer) * distinct->words;
    return (sg_values){(const uint64_t *)distinct->sets.data + start, distinct->words};
}

/* Adds the parts below `heap`, for the totals through it; `wanted` is how far the caller means to
 * go. */
sg_status sg_distinct_advance(sg_splits *splits, const uint32_t *values, uint32_t heap,
                              uint32_t wanted, sg_slice *slice);

/* The XOR of `count` equal parts. */
static inline uint32_t sg_equal_value(const uint32_t *values, uint64_t part, uint64_t count)
{
    return count % 2 ? values[part] : 0;
}

/* A word of a set, with bit `bit` of every member flipped. */
static inline uint64_t sg_flip(uint64_t word, unsigned bit)
{
    unsigned shift = 1U << bit;
    uint64_t low = UINT64_MAX / (((uint64_t)1 << shift) + 1);
    return (word & low) << shift | (word >> shift & low);
}

/* Adds each member of `from`, XORed with `value`, to a set that is as wide. */
void sg_add_xored(uint64_t *to, sg_values from, uint32_t value);

/* Rules out the moves that begin with some parts. `more` parts must follow, or with `or_more` at
   least so many; they make `rest`, and with `distinct` no two are equal. */
typedef struct {
    uint64_t rest;
    size_t more;
    bool or_more, distinct;
} sg_remainder;

typedef struct {
    bool (*allows)(const void *context, const sg_walk *walk, sg_remainder to_come);
    const void *context;
} sg_guide;

sg_status sg_guided_move(const sg_code *code, uint64_t heap, const sg_guide *guide, sg_walk *walk,
                         sg_slice *slice);

#endif
