/* Take-and-break codes of any number of parts, and all-but subtraction games. */
#ifndef SG_CODES_H
#define SG_CODES_H

#include "../base/base.h"

/* ---- A code ---- */

/* The ways to leave some number of heaps: all equal; no two equal; and the others. Leaving none or
   one is allowed by any of them. SG_MIXED comes only with SG_DISTINCT. */
enum { SG_EQUAL = 1, SG_DISTINCT = 2, SG_MIXED = 4 };

/* A row of ways for each take from 0, of which the last `repeating` repeat for ever. Column k is
   about leaving k heaps, and the last column, which is at least 2, about that many or more. Taking
   0 leaves two heaps or more. Misère play needs a code that never splits; the search does the
   others. */
typedef struct {
    const uint8_t *ways;
    size_t rows, columns, repeating;
    bool misere;
} sg_code;

/* ---- Its moves ---- */

/* The most heaps that a move may leave, where moves are listed. */
enum { SG_MOST_PARTS = 1024 };

/* A walk through the moves of one heap. Zero it to start. The moves come by take, then by column,
   and then by their parts, which descend; one that leaves nothing has a count of 0, and a first
   part of 0. */
typedef struct {
    uint64_t parts[SG_MOST_PARTS];
    size_t count;
    bool finished; /* there are no more moves, and `parts` holds none */
    /* Private: */
    uint64_t take, rest, divisor;
    size_t column;
    unsigned stage;
} sg_walk;

/* The same as zeroing it, without the cost of its parts. */
static inline void sg_walk_start(sg_walk *walk)
{
    walk->take = walk->rest = walk->divisor = 0;
    walk->count = walk->column = walk->stage = 0;
    walk->finished = false;
}

/* Goes on to the next move. One with too many parts is SG_TOO_MANY. */
sg_status sg_code_next_move(const sg_code *code, uint64_t heap, sg_walk *walk, sg_slice *slice);

/* ---- Its values ---- */

typedef struct sg_splits sg_splits;

/* Values live in the caller's array, and every call must bring those that were solved before. */
sg_splits *sg_splits_new(const sg_allocator *allocator);
void sg_splits_free(sg_splits *splits);
/* Heaps below this are solved. */
uint32_t sg_splits_count(const sg_splits *splits);
/* Solves the heaps below `count`, which is at most 2**30. */
sg_status sg_splits_advance(sg_splits *splits, const sg_code *code, uint32_t *values,
                            uint32_t count, sg_slice *slice);
/* The same, in place of that, for the game that may take any amount but these, which ascend. */
sg_status sg_all_but_advance(sg_splits *splits, const uint64_t *barred, size_t barred_count,
                             bool misere, uint32_t *values, uint32_t count, sg_slice *slice);

/* Saved work is a list of words: the count, the width of a set, three that say how far the splits
   into distinct parts are, and then the sets. This gives its length, and fills any `out`. */
uint64_t sg_splits_save(const sg_splits *splits, const sg_code *code, uint64_t *out);
/* For a new solver, with the values of `known` heaps. SG_STOPPED means that they are malformed. */
sg_status sg_splits_restore(sg_splits *splits, const sg_code *code, const uint32_t *values,
                            uint32_t known, const uint64_t *saved, size_t length, sg_slice *slice);
/* An all-but game needs only its values. */
sg_status sg_all_but_restore(sg_splits *splits, const uint32_t *values, uint32_t count,
                             sg_slice *slice);

/* A code in normal play, just after sg_splits_advance has returned SG_DONE for it. */
typedef struct {
    const sg_splits *splits;
    sg_code code;
    const uint32_t *values;
} sg_solved_code;

/* Goes on to the next move of a solved heap that leaves `value`, without listing the others. */
sg_status sg_code_next_worth(const sg_solved_code *solved, uint64_t heap, uint32_t value,
                             sg_walk *walk, sg_slice *slice);
/* The choices of solved heaps, as tables.h lays them out. `*cursor` counts slots. */
sg_status sg_code_choices(const sg_solved_code *solved, sg_window heaps, size_t slots, size_t parts,
                          int32_t *out, size_t *cursor, sg_slice *slice);

/* ---- Sums of sets of (size, value), for proving arithmetic periods ---- */

/* Each array has a row for each size: a bit set of values, of `words` words, a power of two. */
typedef struct {
    const uint64_t *from;
    uint64_t *to;
    size_t rows, words;
    const uint32_t *sizes, *values;
    size_t count;
} sg_sumset;

/* Adds to `to` each member of `from` with each of the `count` heaps: sizes add, and values XOR.
   What passes the last row is dropped. */
sg_status sg_sumset_advance(const sg_sumset *job, size_t *row, sg_slice *slice);

#endif
