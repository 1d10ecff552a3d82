/* The split game's win and Grundy recurrences, on one plane of bits for each value.

   Bit k of plane v says that pile k has a split of value v. A position's value is the first plane
   in which both its piles are clear, so one pass over the planes sieves 64 splits a word. A larger
   value only adds a plane, and who wins is plane 0 alone.

   store: | plane 0 forwards | plane 0 backwards | plane 1 forwards | ... */
#include "kernels/kernels.h"
#include "split.h"

#include <string.h>

enum {
    PADDING = 8, /* words: a shifted read runs past the end, and planes fall in other cache sets */
    CHUNK = 256  /* words sieved at a time */
};

static size_t stride_of(size_t capacity) { return capacity / 64 + PADDING; }

static uint64_t plane_bytes(size_t capacity) { return 2 * sizeof(uint64_t) * stride_of(capacity); }

static uint64_t *forwards(const sg_split *split, size_t value)
{
    return (uint64_t *)split->store.data + 2 * value * stride_of(split->capacity);
}

static uint64_t *backwards(const sg_split *split, size_t value)
{
    return forwards(split, value) + stride_of(split->capacity);
}

sg_status sg_planes_grow(sg_split *split, size_t capacity, const sg_slice *slice)
{
    sg_buffer store = {NULL, 0};
    SG_TRY(sg_reserve_zeros(&split->memory, &store, (split->planes + 1) * plane_bytes(capacity),
                            slice));
    size_t words = split->capacity / 64, stride = stride_of(capacity);
    for (size_t value = 0; value < split->planes; value++) {
        uint64_t *plane = (uint64_t *)store.data + 2 * value * stride;
        memcpy(plane, forwards(split, value), words * sizeof *plane);
        memcpy(plane + stride + capacity / 64 - words, backwards(split, value),
               words * sizeof *plane);
    }
    sg_release(&split->memory, &split->store);
    split->store = store;
    split->capacity = capacity;
    return SG_DONE;
}

static void record(sg_split *split, size_t value)
{
    sg_set_bit(forwards(split, value), split->count);
    sg_set_bit(backwards(split, value), split->capacity - 1 - split->count);
    if (value >= split->planes)
        split->planes = value + 1;
}

/* Records the values of the splits whose smaller part is in [first, stop), at most CHUNK words. */
static void sieve(sg_split *split, uint64_t first, uint64_t stop, sg_slice *slice)
{
    const sg_loops *loops = sg_loops_of(slice->kernel);
    size_t word = (size_t)(first / 64), words = (size_t)((stop - 1) / 64) - word + 1;
    size_t offset = split->capacity - 1 - (size_t)split->count;
    uint64_t open[CHUNK];
    memset(open, 0xff, words * sizeof *open);
    open[0] &= ~(uint64_t)0 << first % 64;
    open[words - 1] &= ~(uint64_t)0 >> (63 - (stop - 1) % 64);
    /* Plane `planes` is clear below this pile, so no split is open after it. */
    for (size_t value = 0;; value++) {
        unsigned found = loops->sieve(open, forwards(split, value) + word,
                                      backwards(split, value) + offset / 64 + word,
                                      (unsigned)(offset % 64), words);
        slice->steps -= (int64_t)words / 2 + 10;
        if (found & SG_SIEVE_CLOSED)
            record(split, value);
        if (split->kind == SG_WINS || !(found & SG_SIEVE_OPEN))
            return;
    }
}

sg_status sg_planes_solve(sg_split *split, sg_slice *slice)
{
    if (split->count < sg_smallest_splittable(split->rule))
        return SG_DONE;
    bool wins_only = split->kind == SG_WINS;
    size_t planes = wins_only ? 1 : split->planes + 2;
    SG_TRY(sg_reserve_zeros(&split->memory, &split->store, planes * plane_bytes(split->capacity),
                            slice));
    sg_splits splits = sg_splits_of(split->rule, split->count);
    if (splits.ending < splits.stop && !(wins_only && split->rule.misere))
        record(split, split->rule.misere);
    /* One winning split is enough, and it is often among the first. */
    uint64_t words = wins_only ? 2 : CHUNK;
    for (uint64_t first = splits.first; first < splits.ending; words = CHUNK) {
        if (wins_only && sg_has_bit(forwards(split, 0), split->count))
            break;
        uint64_t stop = sg_min((first / 64 + words) * 64, splits.ending);
        sieve(split, first, stop, slice);
        first = stop;
    }
    return SG_DONE;
}

void sg_planes_summarise(const sg_split *split, uint64_t pile, void *out, sg_slice *slice)
{
    if (split->kind == SG_WINS) {
        *(uint8_t *)out = sg_has_bit(forwards(split, 0), pile);
        return;
    }
    uint64_t *set = out;
    memset(set, 0, sg_split_summary_bytes(split));
    for (size_t value = 0; value < split->planes; value++)
        set[value / 64] |= (uint64_t)sg_has_bit(forwards(split, value), pile) << value % 64;
    slice->steps -= 3 * (int64_t)split->planes;
}
