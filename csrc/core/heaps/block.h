/* The rare-value method for games that split, a block of heaps at a time.

   A block is first filled, on several threads, from the heaps known before it: those give the far
   splits. Then one thread finishes its heaps in order, by searching the near splits, while the
   others fill the next block. A mark stands only for a real move, and a value is the answer only
   when every split that could reach it has been ruled out, so nothing is taken on trust or ever
   undone. */
#ifndef SG_BLOCK_H
#define SG_BLOCK_H

#include "../base/bytes.h"
#include "rare_planes.h"
#include "sequence.h"
#include "witness.h"

enum {
    SG_GROUP = 8, /* a block has a multiple of this many heaps */
    SG_SHORTEST_ROW = 512 + 64,
    SG_MOST_JOBS = 32 /* of one kind, for one block */
};

_Static_assert(SG_BLOCK == 8 * SG_COVER_BYTES, "a bit for each heap");
_Static_assert(SG_FAST_FROM > 2 * SG_BLOCK + 2, "no smaller part may lie in a block");

typedef enum {
    SG_ALL_PARTS,  /* no mask: every far split, into a row of bytes for each heap */
    SG_RARE_ROWS,  /* the far splits with a rare part, into such rows; and witnesses */
    SG_RARE_PLANES /* the same splits, into a plane for each eight codes; and witnesses */
} sg_method;

typedef struct {
    bool filled, summarised;
    sg_method method;
    sg_colours colours;
    uint64_t first, known; /* the fill read the heaps below `known` */
    uint32_t span;         /* as it was then */
    size_t heaps, jobs;
    size_t width;     /* the bytes of a row, which runs on well past `span`; or the planes */
    size_t witnessed; /* the codes that `covered` has */
    sg_buffer marks;
    sg_buffer covered; /* for each code, a bit for each heap shown to reach its rare value */
    /* For each heap: */
    uint16_t horizons[SG_BLOCK];   /* SG_ALL_PARTS: from this value on, marks may be missing */
    uint16_t doubts[SG_BLOCK];     /* the first code that is not covered */
    uint8_t full_planes[SG_BLOCK]; /* how many planes come before its first unmarked code */
} sg_block;

/* All of it is derived from the values, and catches up with them before each block. */
typedef struct {
    size_t rule_count; /* how many takes the rule had */
    sg_buffer takes;   /* uint64_t: those that may split */
    size_t take_count;
    sg_mask mask;
    sg_rare_planes planes;
    sg_witnesses witnesses;
    sg_buffer mirror; /* the smaller parts backwards, so that splits are two ascending streams */
    size_t mirror_size, mirrored; /* the heaps that it has room for, and holds */
    sg_buffer stamps; /* uint32_t for each value: the last heap to reach it without a split */
    sg_block blocks[2];
    unsigned current; /* the block to finish first */
} sg_fast;

/* What the jobs of one round share. Only the one that finishes a block writes to `values`, past the
   heaps that the others read. */
typedef struct {
    const sg_heap_rule *rule;
    const sg_loops *loops;
    sg_fast *fast;
    uint16_t *values;
} sg_round;

static inline uint64_t sg_take(const sg_fast *fast, size_t index)
{
    return ((const uint64_t *)fast->takes.data)[index];
}

/* The splits of a heap after one take, by their smaller part. Those from 1 up to `far` are near,
   and a fill may miss them. The far ones go up to `stop`. */
typedef struct {
    uint64_t rest, far, stop;
} sg_parts;

static inline sg_parts sg_parts_of(const sg_round *round, const sg_block *block, uint64_t heap,
                                   size_t take)
{
    if (sg_take(round->fast, take) + 2 > heap)
        return (sg_parts){0, 1, 1};
    uint64_t rest = heap - sg_take(round->fast, take), stop = (rest - round->rule->unequal) / 2 + 1;
    uint64_t far = sg_max(rest, block->known) - block->known + SG_GROUP + 1;
    if (block->method == SG_RARE_PLANES)
        far = sg_max(far, SG_BLOCK);
    return (sg_parts){rest, sg_min(far, stop), stop};
}

/* The values of the splits of `rest` whose smaller part is in [first, stop), largest first. */
static inline sg_pairs sg_pairs_of(const sg_round *round, uint64_t rest, uint64_t first,
                                   uint64_t stop)
{
    const int16_t *values = (const int16_t *)round->values, *mirror = round->fast->mirror.data;
    if (first >= stop)
        return (sg_pairs){values, values, 0};
    return (sg_pairs){mirror + (round->fast->mirror_size - stop), values + (rest - stop + 1),
                      (size_t)(stop - first)};
}

static inline uint8_t *sg_row(const sg_block *block, uint64_t heap)
{
    return (uint8_t *)block->marks.data + (size_t)(heap - block->first) * block->width;
}

/* The first value from `value` on that a row does not mark. */
static inline uint32_t sg_next_unmarked(const uint8_t *row, uint32_t value)
{
    uint64_t unmarked = 0;
    while (!(unmarked = ~sg_word_of(row + value) & SG_EACH_BYTE))
        value += 8;
    return value + sg_low_bit(unmarked) / 8;
}

/* The ways to fill a block. Each job returns the steps that it took. */
sg_status sg_value_rows_prepare(sg_block *block, sg_memory *memory, sg_slice *slice);
int64_t sg_value_rows_fill(const sg_round *round, sg_block *block, size_t job);
/* With no mask every far split must be seen, which goes a window of values at a time. This moves a
   heap's horizon on, until the first unmarked value from `value` on lies before it. */
int64_t sg_move_horizon(const sg_round *round, sg_block *block, uint64_t heap, uint32_t value);

/* The steps that a heap would cost for each take, or UINT64_MAX if the planes cannot be used. */
uint64_t sg_planes_cost(const sg_round *round, const sg_slice *slice);
sg_status sg_planes_prepare(const sg_round *round, sg_block *block, sg_memory *memory,
                            sg_slice *slice);
int64_t sg_planes_fill(const sg_round *round, sg_block *block, size_t job);
/* Joins the jobs' marks in the first job's, and sets `full_planes`. */
void sg_planes_summarise(sg_block *block);
void sg_planes_release(sg_rare_planes *planes, sg_memory *memory);

sg_status sg_witnesses_prepare(const sg_round *round, sg_block *block, sg_memory *memory,
                               sg_slice *slice);
int64_t sg_witnesses_fill(const sg_round *round, sg_block *block, size_t job, size_t jobs);
/* Takes in a block's new heaps, up to `count`, while the block just prepared is being filled. */
void sg_witnesses_follow(const sg_round *round, sg_colours colours, uint64_t count);
/* Sets `doubts`. */
void sg_witnesses_summarise(sg_block *block);
void sg_witnesses_release(sg_witnesses *witnesses, sg_memory *memory);

static inline uint8_t *sg_covered(const sg_block *block, size_t code)
{
    return sg_aligned(block->covered.data) + code * SG_COVER_BYTES;
}

static inline uint8_t *sg_marks_of(const sg_block *block, size_t job)
{
    return sg_aligned(block->marks.data) + job * block->width * SG_BLOCK;
}

typedef struct {
    uint64_t count; /* the heaps below this now have their values */
    uint32_t bits;  /* the OR of the new ones */
    bool stuck;     /* heap `count` is better left to the plain method */
    int64_t steps;
} sg_finished;

/* Solves heaps from `first` up to `stop`, as far as can be done at once. */
sg_finished sg_finish(const sg_round *round, sg_block *block, uint64_t first, uint64_t stop);

#endif
