/* Finding the best mask, by a Walsh-Hadamard transform of the counts of the values. */
#include "rare_mask.h"

#include "../base/afford.h"

/* No mask pays unless fewer than one heap in this is rare. */
enum { RARITY = 16 };

/* The phase may be part of a mask only if all splitting takes agree on it. */
static bool phases_agree(const uint64_t *takes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if ((takes[i] ^ takes[0]) & 1)
            return false;
    return true;
}

/* After the transform, sums[bits] is the number of rare heaps less that of the common. */
static uint32_t best_bits(const sg_mask *mask, size_t size, bool with_phase)
{
    const uint32_t *counts = mask->counts.data;
    int64_t *sums = mask->sums.data;
    for (size_t i = 0; i < size; i++)
        sums[i] = counts[i];
    for (size_t half = 1; half < size; half *= 2)
        for (size_t i = 0; i < size; i++)
            if (!(i & half)) {
                int64_t low = sums[i], high = sums[i | half];
                sums[i] = low + high;
                sums[i | half] = low - high;
            }
    uint32_t best = with_phase || !(mask->colours.bits & 1) ? mask->colours.bits : 0;
    for (uint32_t bits = 0; bits < size; bits += with_phase ? 1 : 2)
        if (sums[bits] < sums[best])
            best = bits;
    return (sums[0] + sums[best]) / 2 * RARITY < sums[0] ? best : 0;
}

static size_t rare_under(const sg_mask *mask, uint32_t bits)
{
    const int64_t *sums = mask->sums.data;
    return (size_t)((sums[0] + sums[bits]) / 2);
}

static sg_status list_rare(sg_mask *mask, sg_memory *memory, const uint16_t *values, uint64_t count,
                           sg_slice *slice)
{
    if (!mask->colours.bits)
        return SG_DONE;
    const sg_colours colours = mask->colours;
    uint64_t stop = sg_afford(mask->listed, count, 2, slice);
    for (uint64_t heap = sg_max(mask->listed, 1); heap < stop; heap++)
        if (!sg_is_common(colours, heap, values[heap])) {
            mask->listed = heap;
            SG_TRY(sg_make_room(memory, &mask->rare,
                                ((uint64_t)mask->rare_count + 1) * sizeof(sg_heap_value), slice));
            ((sg_heap_value *)mask->rare.data)[mask->rare_count++] =
                (sg_heap_value){(uint32_t)heap, values[heap]};
        }
    mask->listed = stop;
    return stop < count ? SG_MORE : SG_DONE;
}

sg_status sg_mask_update(sg_mask *mask, sg_memory *memory, const uint64_t *takes, size_t take_count,
                         const uint16_t *values, uint64_t count, uint32_t span, sg_slice *slice)
{
    size_t size = 2 * (size_t)span;
    SG_TRY(sg_reserve_zeros(memory, &mask->counts, size * sizeof(uint32_t), slice));
    SG_TRY(sg_reserve(memory, &mask->sums, size * sizeof(int64_t), slice));
    unsigned phase = takes[0] & 1;
    uint32_t *counts = mask->counts.data;
    uint64_t stop = sg_afford(mask->counted, count, 2, slice);
    for (uint64_t heap = mask->counted; heap < stop; heap++)
        counts[2 * (size_t)values[heap] + ((heap + phase) & 1)]++;
    mask->counted = stop;
    if (stop < count)
        return SG_MORE;

    if (count >= mask->due || span != mask->span || mask->rare_count > mask->rare_due) {
        uint32_t bits = best_bits(mask, size, phases_agree(takes, take_count));
        if (bits != mask->colours.bits)
            mask->listed = mask->rare_count = 0;
        size_t rare = rare_under(mask, bits);
        mask->colours = (sg_colours){bits, bits ? (1U << sg_low_bit(bits >> 1)) - 1 : 0, phase};
        mask->due = count + count / 8;
        mask->rare_due = rare + rare / 4 + 16;
        mask->span = span;
        slice->steps -= 16 * (int64_t)size;
    }
    return list_rare(mask, memory, values, count, slice);
}

void sg_mask_follow(sg_mask *mask, const uint16_t *values, uint64_t count)
{
    const sg_colours colours = mask->colours;
    const uint32_t span = mask->span;
    uint32_t *counts = mask->counts.data;
    uint64_t heap = mask->counted;
    if (!colours.bits || mask->listed != heap)
        return;
    for (; heap < count && values[heap] < span && sg_is_common(colours, heap, values[heap]); heap++)
        counts[2 * (size_t)values[heap] + ((heap + colours.phase) & 1)]++;
    mask->counted = mask->listed = heap;
}

void sg_mask_release(sg_mask *mask, sg_memory *memory)
{
    sg_release(memory, &mask->counts);
    sg_release(memory, &mask->sums);
    sg_release(memory, &mask->rare);
}
