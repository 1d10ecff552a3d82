/* One heap's value or remoteness, straight from the definition. */
#include "score.h"
#include "sequence.h"

#include <string.h>

static uint32_t remoteness(const sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice)
{
    int32_t best = -SG_TOP_SCORE;
    size_t i = 0;
    for (; i < rule->count && rule->takes[i] <= sequence->count; i++) {
        uint64_t rest = sequence->count - rule->takes[i];
        if (sg_may_leave(rule->digits[i], rest)) {
            int32_t score = sg_score_before(sg_score_of(sg_value(sequence, rest), rule->misere));
            best = score > best ? score : best;
        }
    }
    slice->steps -= 3 * (int64_t)i;
    return (uint32_t)sg_score_remoteness(best);
}

static uint32_t mex(const sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice)
{
    const void *values = sequence->values.data;
    unsigned width = sequence->width;
    uint64_t heap = sequence->count, work = sequence->span / 16;
    uint8_t *seen = sequence->seen.data;
    bool over = true;
    memset(seen, 0, sequence->span + 1);
    for (size_t i = 0; i < rule->count && rule->takes[i] <= heap; i++, work++) {
        uint64_t rest = heap - rule->takes[i];
        uint8_t digit = rule->digits[i];
        if (sg_may_leave(digit, rest)) {
            seen[sg_term(values, width, rest)] = 1;
            over = false;
        }
        if (digit & SG_LEAVE_TWO)
            for (uint64_t part = 1; 2 * part + rule->unequal <= rest; part++, work++)
                seen[sg_term(values, width, part) ^ sg_term(values, width, rest - part)] = 1;
    }
    slice->steps -= 2 * (int64_t)work;
    if (over && rule->misere)
        return 1;
    return (uint32_t)((uint8_t *)memchr(seen, 0, sequence->span + 1) - seen);
}

sg_status sg_plain_solve(sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice)
{
    slice->steps -= 20;
    if (sequence->kind == SG_REMOTENESS)
        return sg_sequence_append(sequence, remoteness(sequence, rule, slice), slice);
    SG_TRY(sg_reserve(&sequence->memory, &sequence->seen, (uint64_t)sequence->span + 1, slice));
    return sg_sequence_append(sequence, mex(sequence, rule, slice), slice);
}
