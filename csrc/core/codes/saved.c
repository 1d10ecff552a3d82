/* Saves and restores the sets of a code's solver, so that it goes on where it stopped. */
#include "splits.h"

#include <string.h>

enum { COUNT, WORDS, TOTALS, NEXT_PART, DISTINCT_WORDS, HEADER };
enum { ENDS, SETS, TAILS, DISTINCT_SETS, PARTS };

/* How many words each part has. `ends` is read only if the code keeps such sets. */
static uint64_t measure(const sg_code *code, const uint64_t *header, const uint64_t *ends,
                        uint64_t *lengths)
{
    lengths[ENDS] = sg_layers_for(code, SG_DISTINCT | SG_MIXED).top ? header[COUNT] : 0;
    lengths[SETS] = lengths[ENDS] ? ends[lengths[ENDS] - 1] : 0;
    lengths[TAILS] = code->repeating * header[WORDS];
    lengths[DISTINCT_SETS] =
        header[TOTALS] * (sg_layers_for(code, SG_DISTINCT).top + 1) * header[DISTINCT_WORDS];
    return HEADER + lengths[ENDS] + lengths[SETS] + lengths[TAILS] + lengths[DISTINCT_SETS];
}

uint64_t sg_splits_save(const sg_splits *splits, const sg_code *code, uint64_t *out)
{
    const sg_distinct *distinct = &splits->distinct;
    const sg_buffer *parts[PARTS] = {&splits->ends, &splits->sets, &splits->tails, &distinct->sets};
    uint64_t header[HEADER] = {splits->count, splits->words, distinct->totals, distinct->next_part,
                               distinct->words};
    uint64_t lengths[PARTS], length = measure(code, header, splits->ends.data, lengths);
    if (!out)
        return length;
    memset(out, 0, (size_t)length * sizeof *out); /* the tails are widened only when next used */
    memcpy(out, header, sizeof header);
    out += HEADER;
    for (size_t i = 0; i < PARTS; out += lengths[i++])
        if (parts[i]->data)
            memcpy(out, parts[i]->data, (size_t)sg_min(lengths[i] * sizeof *out, parts[i]->bytes));
    return length;
}

static bool is_width(uint64_t words, uint64_t most)
{
    return words && words <= most && !(words & (words - 1));
}

/* Whether no set would be read or written past its end. */
static bool fits(const sg_code *code, const uint32_t *values, uint32_t known, const uint64_t *saved,
                 size_t length)
{
    if (length < HEADER || saved[COUNT] > known || !is_width(saved[WORDS], 1U << 25))
        return false;
    uint64_t count = saved[COUNT], top = sg_layers_for(code, SG_DISTINCT | SG_MIXED).top;
    uint64_t totals = saved[TOTALS], lengths[PARTS], end = 0;
    if (totals && (!is_width(saved[DISTINCT_WORDS], saved[WORDS]) || !saved[NEXT_PART] ||
                   saved[NEXT_PART] > sg_min(totals, count + 1) || totals > UINT32_MAX ||
                   totals > length / saved[DISTINCT_WORDS]))
        return false;
    for (uint64_t heap = 0; heap < count; heap++)
        if (values[heap] / 64 >= saved[totals && heap + 1 < count ? DISTINCT_WORDS : WORDS])
            return false;
    if (top && length - HEADER < count)
        return false;
    for (uint64_t total = 0; top && total < count; end = saved[HEADER + total++]) {
        uint64_t words = saved[HEADER + total] - end;
        if (words % (top - 1) || !is_width(words / (top - 1), saved[WORDS]))
            return false;
    }
    return measure(code, saved, saved + HEADER, lengths) == length;
}

sg_status sg_splits_restore(sg_splits *splits, const sg_code *code, const uint32_t *values,
                            uint32_t known, const uint64_t *saved, size_t length, sg_slice *slice)
{
    if (splits->count || !fits(code, values, known, saved, length))
        return SG_STOPPED;
    sg_distinct *distinct = &splits->distinct;
    sg_buffer *parts[PARTS] = {&splits->ends, &splits->sets, &splits->tails, &distinct->sets};
    uint64_t lengths[PARTS];
    measure(code, saved, saved + HEADER, lengths);
    for (size_t i = 0; i < PARTS; i++)
        SG_TRY(sg_reserve_zeros(&splits->memory, parts[i], lengths[i] * sizeof *saved, slice));
    const uint64_t *next = saved + HEADER;
    for (size_t i = 0; i < PARTS; next += lengths[i++])
        if (lengths[i])
            memcpy(parts[i]->data, next, (size_t)lengths[i] * sizeof *next);
    splits->count = (uint32_t)saved[COUNT];
    splits->words = (size_t)saved[WORDS];
    distinct->totals = (uint32_t)saved[TOTALS];
    distinct->next_part = (uint32_t)saved[NEXT_PART];
    distinct->words = (size_t)saved[DISTINCT_WORDS];
    return SG_DONE;
}

sg_status sg_all_but_restore(sg_splits *splits, const uint32_t *values, uint32_t count,
                             sg_slice *slice)
{
    for (uint32_t heap = 0; heap < count; heap++)
        if (values[heap] > heap + 1)
            return SG_STOPPED;
    SG_TRY(sg_reserve_zeros(&splits->memory, &splits->tally,
                            ((uint64_t)count + 2) * sizeof(uint32_t), slice));
    uint32_t *tally = splits->tally.data;
    while (splits->count < count)
        tally[values[splits->count++]]++;
    while (tally[splits->unused])
        splits->unused++;
    return SG_DONE;
}
