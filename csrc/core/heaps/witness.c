/* Finding witnesses, and covering a block with them. See witness.h. */
#include "../base/afford.h"
#include "block.h"

enum {
    REACH = 1 << 14,
    NEAREST = 2 * SG_BLOCK + 128, /* from this distance on, no read meets the heaps being solved */
    WITNESS_STEPS = 300,          /* steps of searching in one block that are worth a new witness */
    CHOICES = 6,                  /* splits of which the one with the most frequent code is kept */
    LEAST_EFFORT = 25,
    WHOLE = 1 << 16 /* the share of all heaps */
};

static sg_recent_shape shape_of(uint32_t span)
{
    return (sg_recent_shape){
        .shift = 0, .planes = (size_t)sg_min(span / 2, SG_MOST_CODES), .reach = REACH};
}

static void take_shares(sg_witnesses *witnesses, const sg_mask *mask, sg_slice *slice)
{
    sg_code_shares *shares = witnesses->shares.data;
    uint64_t larger = 0;
    for (uint32_t code = mask->span / 2; code--;) {
        uint64_t heaps = sg_frequency(mask, code);
        larger += heaps;
        if (code < witnesses->known)
            shares[code] = (sg_code_shares){(uint32_t)(heaps * (WHOLE - 1) / mask->counted + 1),
                                            (uint32_t)(larger * (WHOLE - 1) / mask->counted + 1)};
    }
    /* Codes that differ only below the missing bit are not in the order of their values. */
    for (uint32_t code = 0; code < witnesses->known; code++)
        shares[code].needing = shares[code & ~mask->colours.below].needing;
    witnesses->shared_at = mask->due;
    slice->steps -= 10 * (int64_t)mask->span;
}

sg_status sg_witnesses_prepare(const sg_round *round, sg_block *block, sg_memory *memory,
                               sg_slice *slice)
{
    sg_witnesses *witnesses = &round->fast->witnesses;
    sg_recent_shape shape = shape_of(block->span);
    SG_TRY(sg_reserve(memory, &block->covered, shape.planes * SG_COVER_BYTES + 64, slice));
    SG_TRY(sg_reserve(memory, &witnesses->codes, shape.planes * sizeof(sg_witnessed), slice));
    SG_TRY(sg_reserve(memory, &witnesses->shares, shape.planes * sizeof(sg_code_shares), slice));
    /* The values that are frequent drift, and old witnesses with them. */
    if (witnesses->bits != block->colours.bits || block->known > 16 * witnesses->learnt_at) {
        witnesses->bits = block->colours.bits;
        witnesses->learnt_at = block->known;
        witnesses->known = 0;
    }
    for (; witnesses->known < shape.planes; witnesses->shared_at = 0) {
        sg_witnessed *kept = (sg_witnessed *)witnesses->codes.data + witnesses->known++;
        kept->effort = LEAST_EFFORT;
        kept->rest = 0;
        memset(kept->list.counts, 0, sizeof kept->list.counts);
    }
    if (witnesses->shared_at != round->fast->mask.due)
        take_shares(witnesses, &round->fast->mask, slice);
    SG_TRY(sg_recent_prepare(&witnesses->recent, memory, shape, block->colours, round->values,
                             block->known, block->first, 0, slice));
    block->witnessed =
        (size_t)sg_min(shape.planes, (witnesses->recent.used | block->colours.below) + 1);
    return SG_DONE;
}

void sg_witnesses_follow(const sg_round *round, sg_colours colours, uint64_t count)
{
    sg_recent *recent = &round->fast->witnesses.recent;
    sg_recent_mark(recent, colours, round->values, count, 0, recent->shape.planes);
    recent->marked = count;
}

void sg_witnesses_release(sg_witnesses *witnesses, sg_memory *memory)
{
    sg_recent_release(&witnesses->recent, memory);
    sg_release(memory, &witnesses->codes);
    sg_release(memory, &witnesses->shares);
}

/* ---- Learning ---- */

typedef struct {
    uint32_t plane;    /* the code of the larger part */
    uint32_t distance; /* the take and the smaller part; 0 if no witness was found */
    int64_t steps;     /* that the search took */
} witness;

/* A witness's smaller part is below half of every later rest, so that its two parts always differ.
 */
static witness find_witness(const sg_round *round, const sg_block *block, uint64_t heap,
                            uint32_t code)
{
    const sg_fast *fast = round->fast;
    const sg_code_shares *shares = fast->witnesses.shares.data;
    int16_t value = (int16_t)sg_value_of(block->colours, heap, code, false);
    uint64_t furthest = sg_min(block->first / 2, REACH), most_frequent = 0;
    witness best = {0};
    unsigned choices = CHOICES;
    for (size_t index = 0;
         choices && index < fast->take_count && best.steps < SG_MOST_AT_ONCE / 1024; index++) {
        uint64_t take = sg_take(fast, index);
        if (take >= furthest)
            break;
        sg_pairs pairs =
            sg_pairs_of(round, heap - take, sg_max(NEAREST, take + 1) - take, furthest - take);
        for (; choices; choices--) {
            size_t at = round->loops->find_xor(pairs, value);
            best.steps += (int64_t)(pairs.count - at) / 16 + LEAST_EFFORT;
            if (!at)
                break;
            pairs.count = at - 1;
            uint64_t distance = furthest - at;
            uint32_t larger = (uint32_t)pairs.b[at - 1], plane = sg_code_of(block->colours, larger);
            if (plane < block->witnessed && sg_is_common(block->colours, heap - distance, larger) &&
                shares[plane].common > most_frequent) {
                most_frequent = shares[plane].common;
                best.plane = plane;
                best.distance = (uint32_t)distance;
            }
        }
    }
    return best;
}

/* Adds a witness to a list, and to what that covers of the block at `origin`. */
static void keep(witness found, sg_shifts *list, const uint8_t *origin, uint8_t *covered)
{
    size_t stride = sg_recent_stride(shape_of(0));
    int32_t offset = (int32_t)(found.plane * stride) - (int32_t)((found.distance + 7) / 8);
    unsigned shift = (8U - found.distance % 8) % 8;
    /* A full list keeps its first half, and the second half turns over. */
    size_t slot = list->counts[shift] < SG_SHIFT_SLOTS
                      ? list->counts[shift]++
                      : SG_SHIFT_SLOTS / 2 + found.distance / 8 % (SG_SHIFT_SLOTS / 2);
    list->offsets[shift][slot] = offset;
    sg_or_shifted(covered, origin + offset, shift, SG_COVER_BYTES);
}

typedef struct {
    size_t count, first;
} gaps;

static gaps gaps_in(const uint8_t *covered, size_t heaps)
{
    gaps found = {0};
    for (size_t word = (heaps + 63) / 64; word--;) {
        uint64_t bits = ~sg_word_of(covered + 8 * word) & ~sg_bits_from(heaps, 64 * word);
        found.count += sg_bit_count(bits);
        if (bits)
            found.first = 64 * word + sg_low_bit(bits);
    }
    return found;
}

/* Finds witnesses for a code while its uncovered heaps would cost more. Returns the steps taken. */
static int64_t learn(const sg_round *round, const sg_block *block, const uint8_t *origin,
                     uint32_t code)
{
    const sg_witnesses *witnesses = &round->fast->witnesses;
    sg_witnessed *kept = (sg_witnessed *)witnesses->codes.data + code;
    uint64_t needing = ((const sg_code_shares *)witnesses->shares.data)[code].needing;
    uint8_t *covered = sg_covered(block, code);
    int64_t steps = 0;
    kept->rest -= kept->rest > 0;
    if (kept->rest)
        return 0;
    while (steps * (int64_t)block->witnessed < SG_MOST_AT_ONCE / 2) {
        gaps left = gaps_in(covered, block->heaps);
        if (left.count * needing * kept->effort < (uint64_t)WITNESS_STEPS * WHOLE)
            break;
        witness found = find_witness(round, block, block->first + left.first, code);
        steps += found.steps + 30;
        if (!found.distance) {
            kept->rest = (uint32_t)(found.steps / 100 + 1); /* so that failures cost little */
            break;
        }
        kept->effort = (3 * kept->effort + (uint32_t)(found.steps / CHOICES)) / 4;
        keep(found, &kept->list, origin, covered);
    }
    return steps;
}

/* ---- Covering ---- */

int64_t sg_witnesses_fill(const sg_round *round, sg_block *block, size_t job, size_t jobs)
{
    const sg_witnesses *witnesses = &round->fast->witnesses;
    const sg_witnessed *codes = witnesses->codes.data;
    const uint8_t *origin = sg_recent_at(&witnesses->recent, block->first);
    int64_t steps = 0;
    /* Another core may just have written the latest heaps, and one miss at a time would be slow. */
    const uint8_t *latest = sg_recent_at(&witnesses->recent, block->known - 1);
    for (size_t plane = 0; job + 1 == jobs && plane < block->witnessed; plane++)
        sg_prefetch(latest + plane * sg_recent_stride(shape_of(0)));
    for (size_t code = block->witnessed * job / jobs; code < block->witnessed * (job + 1) / jobs;
         code++) {
        round->loops->cover(sg_covered(block, code), origin, &codes[code].list);
        for (size_t shift = 0; shift < 8; shift++)
            steps += codes[code].list.counts[shift] + 5;
        steps += learn(round, block, origin, (uint32_t)code);
    }
    return steps;
}

void sg_witnesses_summarise(sg_block *block)
{
    for (size_t word = 0; word < SG_BLOCK / 64; word++) {
        uint64_t sure = UINT64_MAX;
        for (size_t code = 0; sure; code++) {
            uint64_t covered =
                code < block->witnessed ? sg_word_of(sg_covered(block, code) + 8 * word) : 0;
            for (uint64_t doubted = sure & ~covered; doubted; doubted &= doubted - 1)
                block->doubts[64 * word + sg_low_bit(doubted)] = (uint16_t)code;
            sure &= covered;
        }
    }
}
