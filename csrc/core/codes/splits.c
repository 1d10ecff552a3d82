/* The values of a code, without listing its splits.

   A split whose parts are not all equal is its smallest part and a split of the rest: either one of
   the same kind, or one into equal parts. So the values of a total's splits follow from those of
   smaller totals. */
#include "splits.h"

#include <string.h>

sg_splits *sg_splits_new(const sg_allocator *allocator)
{
    sg_splits *splits = sg_solver_new(sizeof *splits, allocator);
    if (splits)
        splits->words = 1;
    return splits;
}

void sg_splits_free(sg_splits *splits)
{
    if (!splits)
        return;
    sg_release(&splits->memory, &splits->sets);
    sg_release(&splits->memory, &splits->ends);
    sg_release(&splits->memory, &splits->distinct.sets);
    sg_release(&splits->memory, &splits->tails);
    sg_release(&splits->memory, &splits->scratch);
    sg_release(&splits->memory, &splits->tally);
    sg_solver_free(&splits->memory);
}

uint32_t sg_splits_count(const sg_splits *splits) { return splits->count; }

sg_layers sg_layers_for(const sg_code *code, uint8_t way)
{
    size_t top = 0;
    for (size_t row = 0; row < code->rows; row++)
        for (size_t column = 2; column < code->columns; column++)
            if ((code->ways[row * code->columns + column] & ~SG_EQUAL) == way && column > top)
                top = column;
    return (sg_layers){top, top + 1 == code->columns};
}

/* Adds the splits of `total` into a smallest part and a set of `layer`. XOR with a part's value
   moves whole words by its high bits; its low six choose one of 64 `buckets`. */
static int64_t add_to_buckets(const sg_splits *splits, const uint32_t *values, uint32_t total,
                              size_t layer, uint32_t last_part, uint64_t *buckets)
{
    size_t words = splits->words;
    for (uint32_t part = 1; part <= last_part; part++) {
        sg_values rest = sg_unequal_splits(splits, total - part, layer);
        uint64_t *bucket = buckets + values[part] % 64 * words;
        size_t high = values[part] / 64;
        for (size_t i = 0; i < rest.words; i++)
            bucket[i ^ high] |= rest.bits[i];
    }
    return (int64_t)(last_part * (words + 6));
}

/* Leaves in the first bucket the members of all, each XORed with the number of its bucket. */
static void fold_buckets(uint64_t *buckets, size_t words)
{
    for (unsigned bit = 6; bit--;)
        for (size_t i = 0, half = words << bit; i < half; i++)
            buckets[i] |= sg_flip(buckets[half + i], bit);
}

static int64_t fill_layer(const sg_splits *splits, const uint32_t *values, uint32_t total,
                          size_t layer, uint64_t *set)
{
    bool open = splits->layers.open && layer == splits->layers.top;
    size_t words = splits->words;
    int64_t steps = total / 2;
    if (layer > 2 || open) {
        uint64_t *buckets = splits->scratch.data;
        uint32_t last_part = (uint32_t)((total - 1) / layer);
        memset(buckets, 0, 64 * words * sizeof *buckets);
        for (size_t rest = (size_t)sg_max(layer - 1, 2); rest < layer + open; rest++)
            steps += add_to_buckets(splits, values, total, rest, last_part, buckets);
        fold_buckets(buckets, words);
        memcpy(set, buckets, words * sizeof *set);
        steps += 100 * (int64_t)words;
    }
    for (uint64_t count = layer - 1; count < (open ? total / 2 + 1 : layer); count++)
        for (uint64_t part = total / (count + 1) + 1; part * count < total; part++)
            sg_set_bit(set, values[total - part * count] ^ sg_equal_value(values, part, count));
    return steps;
}

/* Fills the sets of the total `splits->count`. It may be done again. */
static sg_status fill_total(sg_splits *splits, const uint32_t *values, sg_slice *slice)
{
    uint32_t total = splits->count;
    SG_TRY(sg_make_room(&splits->memory, &splits->ends, (total + (uint64_t)1) * sizeof(uint64_t),
                        slice));
    uint64_t *ends = splits->ends.data, start = total ? ends[total - 1] : 0;
    ends[total] = start + (splits->layers.top - 1) * splits->words;
    SG_TRY(sg_make_room(&splits->memory, &splits->sets, ends[total] * sizeof *ends, slice));
    uint64_t *set = (uint64_t *)splits->sets.data + start;
    memset(set, 0, (size_t)(ends[total] - start) * sizeof *set);
    for (size_t layer = 2; layer <= splits->layers.top && layer < total; layer++)
        slice->steps -= fill_layer(splits, values, total, layer, set + (layer - 2) * splits->words);
    return SG_DONE;
}

static void add_equal(const uint32_t *values, uint32_t total, uint64_t count, uint64_t least,
                      uint64_t *seen)
{
    if (count >= least && total % count == 0)
        sg_set_bit(seen, sg_equal_value(values, total / count, count));
}

/* Adds the values of what the digit of `take` may leave of the next heap. */
static int64_t add_digit(const sg_splits *splits, const sg_code *code, const uint32_t *values,
                         size_t take, uint64_t *seen)
{
    const uint8_t *ways = code->ways + take * code->columns;
    uint32_t total = (uint32_t)(splits->count - take);
    int64_t steps = 5;
    if (ways[total > 0])
        sg_set_bit(seen, values[total]);
    for (size_t column = 2; column < code->columns && column <= total; column++, steps++) {
        if (ways[column] & SG_DISTINCT) {
            sg_values set = ways[column] & SG_MIXED
                                ? sg_unequal_splits(splits, total, column)
                                : sg_distinct_splits(&splits->distinct, total, column);
            for (size_t i = 0; i < set.words; i++)
                seen[i] |= set.bits[i];
            steps += (int64_t)set.words + 10;
        }
        if (ways[column] & SG_EQUAL)
            add_equal(values, total, column, column, seen);
        if (ways[column] & SG_EQUAL && column + 1 == code->columns)
            for (uint64_t count = 1; count * count <= total; count++, steps += 5)
                if (total % count == 0) {
                    add_equal(values, total, count, column, seen);
                    add_equal(values, total, total / count, column, seen);
                }
    }
    return steps;
}

/* By the repeating digits a heap reaches all that the heap one round before did, and one round
 * more. */
static uint32_t mex(sg_splits *splits, const sg_code *code, const uint32_t *values, sg_slice *slice)
{
    size_t words = splits->words, head = code->rows - code->repeating, heap = splits->count;
    uint64_t *seen = splits->scratch.data, *tails = splits->tails.data, any = 0;
    memset(seen, 0, (words + 1) * sizeof *seen);
    for (size_t take = head; take < code->rows && take <= heap; take++)
        slice->steps -= add_digit(splits, code, values, take, seen);
    for (size_t i = 0; code->repeating && i < words; i++)
        seen[i] = tails[i * code->repeating + heap % code->repeating] |= seen[i];
    for (size_t take = 0; take < head && take <= heap; take++)
        slice->steps -= add_digit(splits, code, values, take, seen);
    size_t word = 0;
    while (seen[word] == UINT64_MAX)
        word++;
    for (size_t i = 0; code->misere && !any && i < words; i++)
        any = seen[i];
    slice->steps -= 20 + 3 * (int64_t)words;
    return code->misere && !any ? 1 : (uint32_t)(64 * word + sg_low_bit(~seen[word]));
}

sg_status sg_splits_advance(sg_splits *splits, const sg_code *code, uint32_t *values,
                            uint32_t count, sg_slice *slice)
{
    splits->layers = sg_layers_for(code, SG_DISTINCT | SG_MIXED);
    splits->distinct.layers = sg_layers_for(code, SG_DISTINCT);
    while (splits->count < count) {
        uint64_t bytes = splits->words * sizeof(uint64_t);
        SG_TRY(sg_reserve(&splits->memory, &splits->scratch, 64 * bytes, slice));
        SG_TRY(sg_reserve_zeros(&splits->memory, &splits->tails, code->repeating * bytes, slice));
        SG_TRY(sg_distinct_advance(splits, values, splits->count, count, slice));
        if (splits->layers.top)
            SG_TRY(fill_total(splits, values, slice));
        uint32_t value = mex(splits, code, values, slice);
        values[splits->count++] = value;
        if (value / 64 == splits->words)
            splits->words *= 2;
        if (slice->steps <= 0 && splits->count < count)
            return SG_MORE;
    }
    /* The sets may have been started again for a heap that was then not wanted. */
    return count ? sg_distinct_advance(splits, values, splits->count - 1, count, slice) : SG_DONE;
}
