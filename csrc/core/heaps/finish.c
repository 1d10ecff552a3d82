/* Finishing a filled block: its heaps in order, each by the few searches that its marks leave. */
#include "../base/afford.h"
#include "block.h"

#define STUCK UINT32_MAX

typedef struct {
    const sg_round *round;
    sg_block *block;
    uint32_t *stamps; /* a value stamped with `heap` is reached without a split */
    uint64_t heap;
    size_t index;  /* of the heap in the block */
    int64_t steps; /* what the heap may yet take; below 0, a search may have been cut short */
    int64_t extra; /* the steps of all other work so far */
} finisher;

static inline bool is_reached(finisher *at, uint32_t value, bool near_only)
{
    const sg_round *round = at->round;
    if (at->stamps[value] == at->heap)
        return true;
    for (size_t take = 0; take < round->fast->take_count && at->steps >= 0; take++) {
        sg_parts parts = sg_parts_of(round, at->block, at->heap, take);
        uint64_t stop = sg_min(near_only ? parts.far : parts.stop, 16 * (uint64_t)at->steps + 1);
        sg_pairs pairs = sg_pairs_of(round, parts.rest, 1, stop);
        size_t found = round->loops->find_xor(pairs, (int16_t)value);
        at->steps -= (int64_t)(pairs.count - found) / 16 + 25;
        if (found)
            return true;
    }
    return false;
}

/* A row ends a little past the span, so values that have since grown far past it are given up. */
static bool is_in_range(const sg_block *block, uint32_t value)
{
    return value < block->span + 32 && value < SG_FAST_SPAN;
}

static uint32_t value_without_mask(finisher *at)
{
    const uint8_t *row = sg_row(at->block, at->heap);
    for (uint32_t value = 0;; value++) {
        at->extra += sg_move_horizon(at->round, at->block, at->heap, value);
        value = sg_next_unmarked(row, value);
        if (!is_in_range(at->block, value))
            return STUCK;
        if (!is_reached(at, value, true))
            return value;
    }
}

/* The first code from `code` on whose common value no far split reaches. */
static uint32_t next_candidate(const finisher *at, uint32_t code)
{
    const sg_block *block = at->block;
    if (code >= block->span / 2)
        return code;
    if (block->method == SG_RARE_ROWS) {
        uint32_t from = sg_value_of(block->colours, at->heap, code, true);
        return sg_code_of(block->colours, sg_next_unmarked(sg_row(block, at->heap), from));
    }
    const uint8_t *marks = sg_marks_of(block, 0) + at->index;
    size_t plane = code / 8;
    unsigned unmarked = (uint8_t)~marks[plane * SG_BLOCK] & 0xffU << code % 8;
    while (!unmarked && ++plane < block->width)
        unmarked = (uint8_t)~marks[plane * SG_BLOCK];
    return (uint32_t)(8 * plane) + (unmarked ? sg_low_bit(unmarked) : 0);
}

/* The first code from `code` up to `stop` that the witnesses leave in doubt, or else one past. */
static uint32_t next_doubt(const finisher *at, uint32_t code, uint32_t stop)
{
    const uint8_t *covered = sg_covered(at->block, 0) + at->index / 8;
    unsigned bit = 1U << at->index % 8;
    for (stop = (uint32_t)sg_min(stop, at->block->witnessed); code < stop; code++)
        if (!(covered[(size_t)code * SG_COVER_BYTES] & bit))
            break;
    return code;
}

/* Goes through the unmarked common values and the uncovered rare ones, in one rising order. */
static uint32_t value_with_mask(finisher *at)
{
    sg_block *block = at->block;
    const sg_colours colours = block->colours;
    uint32_t doubt = block->doubts[at->index];
    for (uint32_t code = block->method == SG_RARE_PLANES ? 8U * block->full_planes[at->index] : 0;;
         code++) {
        code = next_candidate(at, code);
        uint32_t candidate = sg_value_of(colours, at->heap, code, true),
                 stop = (code | colours.below) + 1;
        for (; doubt < stop && (doubt = next_doubt(at, doubt, stop)) < stop; doubt++) {
            uint32_t value = sg_value_of(colours, at->heap, doubt, false);
            if (value > candidate)
                break;
            if (value >= SG_FAST_SPAN)
                return STUCK;
            if (!is_reached(at, value, false))
                return value;
        }
        if (candidate >= SG_FAST_SPAN)
            return STUCK;
        if (!is_reached(at, candidate, true))
            return candidate;
    }
}

/* Stamps the moves that do not split. Returns how many takes it looked at. */
static size_t stamp_takes(const finisher *at)
{
    const sg_heap_rule rule = *at->round->rule;
    uint64_t heap = at->heap;
    size_t take = 0;
    for (; sg_can_take(&rule, take, heap); take++)
        if (sg_may_leave(rule.digits[take], heap - rule.takes[take]))
            at->stamps[at->round->values[heap - rule.takes[take]]] = (uint32_t)heap;
    return take;
}

sg_finished sg_finish(const sg_round *round, sg_block *block, uint64_t first, uint64_t stop)
{
    if (!block->summarised && block->method != SG_ALL_PARTS)
        sg_witnesses_summarise(block);
    if (!block->summarised && block->method == SG_RARE_PLANES)
        sg_planes_summarise(block);
    block->summarised = true;

    /* Where many values are each hard to find, one plain pass over the splits is quicker. */
    const int64_t allowed =
        (int64_t)sg_min(round->fast->take_count * (first / 2), SG_MOST_AT_ONCE / 2);
    sg_finished done = {.count = first};
    finisher at = {.round = round, .block = block, .stamps = round->fast->stamps.data};
    for (; done.count < stop && done.steps + at.extra < SG_MOST_AT_ONCE / 2; done.count++) {
        at.heap = done.count;
        at.index = (size_t)(done.count - block->first);
        at.steps = allowed;
        size_t takes = stamp_takes(&at);
        uint32_t value =
            block->method == SG_ALL_PARTS ? value_without_mask(&at) : value_with_mask(&at);
        done.steps +=
            allowed - at.steps + 2 * (int64_t)takes + 30 + (int64_t)sg_min(value, block->span) / 16;
        done.stuck = value == STUCK || at.steps < 0;
        if (done.stuck)
            break;
        round->values[at.heap] = (uint16_t)value;
        done.bits |= value;
    }
    done.steps += at.extra;
    return done;
}
