/* The inside of a nim-sequence, shared by the methods that extend it. */
#ifndef SG_SEQUENCE_H
#define SG_SEQUENCE_H

#include "memory.h"
#include "period.h"

struct sg_sequence {
    sg_memory memory;
    sg_sequence_kind kind;
    uint64_t count;
    unsigned width; /* bytes a value: 1, 2 or 4 */
    uint32_t span;  /* a power of two above every value, and so above every XOR of two */
    sg_buffer values;
    sg_buffer seen; /* scratch for one mex */
};

static inline uint32_t sg_value(const sg_sequence *sequence, uint64_t heap)
{
    return sg_term(sequence->values.data, sequence->width, heap);
}

bool sg_rule_splits(const sg_heap_rule *rule);
/* Makes `value` that of heap `count`, widening the store if it must. */
sg_status sg_sequence_append(sg_sequence *sequence, uint32_t value, const sg_slice *slice);
/* Solves heap `count` from every one of its moves. */
sg_status sg_plain_solve(sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice);

#endif
