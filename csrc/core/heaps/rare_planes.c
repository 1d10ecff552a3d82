/* Marking the splits with a rare part in planes. See rare_planes.h. */
#include "block.h"

enum {
    WIDEST_SPAN = 2048,
    NARROWEST_WINDOW = 8 * SG_BLOCK,
    MOST_BYTES = 1 << 25 /* of the planes */
};

/* The low bits of the rare codes, in the order in which they are marked. Each differs from the one
   before in one bit, so one flip carries all the marks so far along, and the last leaves them
   right. */
static const uint8_t TURNS[8] = {4, 5, 7, 6, 2, 3, 1, 0};

static size_t planes_of(uint32_t span) { return (span + 15) / 16; }

/* ---- Choosing a shape ---- */

/* The planes reach back to all but the last few rare heaps, which may lie very far out. */
static size_t window_of(const sg_mask *mask)
{
    const sg_heap_value *rare = mask->rare.data;
    uint32_t last = mask->rare_count ? rare[mask->rare_count - 1 - mask->rare_count / 256].heap : 0;
    return (size_t)sg_min((uint64_t)2 << sg_top_bit(sg_max(last, NARROWEST_WINDOW - 1)),
                          MOST_BYTES);
}

/* The steps that a heap costs for each take. Each outlier is looked at in every block that it is in
   reach of, and makes its marks one by one. */
static uint64_t cost_of(const sg_mask *mask, size_t dense, uint64_t outliers, unsigned bytes_a_step)
{
    uint64_t rare = mask->rare_count;
    return rare * dense / bytes_a_step +
           outliers * (2 * rare + 8 * window_of(mask) / SG_BLOCK) / mask->counted;
}

static void choose_dense(sg_rare_planes *planes, const sg_mask *mask, unsigned bytes_a_step)
{
    uint64_t outliers = 0, least = UINT64_MAX;
    for (size_t dense = planes_of(mask->span); dense; dense--) {
        uint64_t cost = cost_of(mask, dense, outliers, bytes_a_step);
        if (cost < least) {
            least = cost;
            planes->dense = dense;
            planes->outliers = outliers;
        }
        for (size_t code = 8 * (dense - 1); code < sg_min(8 * dense, mask->span / 2); code++)
            outliers += sg_frequency(mask, (uint32_t)code);
    }
    planes->chosen_at = mask->due;
}

static sg_recent_shape shape_of(const sg_fast *fast)
{
    uint64_t takes = sg_min(sg_take(fast, fast->take_count - 1), MOST_BYTES);
    size_t reach = window_of(&fast->mask) + (size_t)(takes / SG_BLOCK + 1) * SG_BLOCK;
    return (sg_recent_shape){.shift = 3, .planes = fast->planes.dense, .reach = reach};
}

uint64_t sg_planes_cost(const sg_round *round, const sg_slice *slice)
{
    sg_rare_planes *planes = &round->fast->planes;
    const sg_mask *mask = &round->fast->mask;
    if (mask->span > WIDEST_SPAN)
        return UINT64_MAX;
    if (planes->chosen_at != mask->due)
        choose_dense(planes, mask, round->loops->bytes_a_step);
    if (sg_recent_bytes(shape_of(round->fast)) > sg_min(MOST_BYTES, slice->max_bytes / 4))
        return UINT64_MAX;
    return cost_of(mask, planes->dense, planes->outliers, round->loops->bytes_a_step);
}

/* ---- Sorting the rare heaps ---- */

static sg_status sort_rare(sg_rare_planes *planes, const sg_mask *mask, sg_memory *memory,
                           sg_slice *slice)
{
    size_t codes = 8 * planes_of(mask->span), window = window_of(mask);
    SG_TRY(sg_make_room(memory, &planes->heaps, ((uint64_t)mask->rare_count + 1) * sizeof(uint32_t),
                        slice));
    SG_TRY(sg_reserve(memory, &planes->groups, codes * sizeof(sg_group), slice));
    const sg_heap_value *rare = mask->rare.data;
    uint32_t places[WIDEST_SPAN / 2] = {0}, sorted = 0, *heaps = planes->heaps.data;
    size_t first = 0, late = 0, count = 0;
    while (first < mask->rare_count && rare[first].heap < SG_BLOCK)
        first++;
    for (late = first; late < mask->rare_count && rare[late].heap < window; late++)
        places[sg_code_of(mask->colours, rare[late].value)]++;
    for (size_t turn = 0; turn < 8; turn++) {
        for (uint32_t code = TURNS[turn]; code < codes; code += 8) {
            uint32_t members = places[code];
            places[code] = sorted;
            sorted += members;
            if (members)
                ((sg_group *)planes->groups.data)[count++] =
                    (sg_group){sorted - members, sorted, code / 8};
        }
        planes->turns[turn + 1] = count;
    }
    for (size_t i = first; i < late; i++)
        heaps[places[sg_code_of(mask->colours, rare[i].value)]++] = rare[i].heap;
    planes->sorted = mask->rare_count;
    planes->window = window;
    planes->late = late;
    slice->steps -= 5 * (int64_t)(mask->rare_count + codes);
    return SG_DONE;
}

sg_status sg_planes_prepare(const sg_round *round, sg_block *block, sg_memory *memory,
                            sg_slice *slice)
{
    sg_fast *fast = round->fast;
    sg_rare_planes *planes = &fast->planes;
    block->width = planes_of(block->span);
    block->jobs = (size_t)sg_min(block->jobs, planes->dense);
    SG_TRY(sg_reserve(memory, &block->marks, block->jobs * block->width * SG_BLOCK + 64, slice));
    if (planes->sorted != fast->mask.rare_count || planes->sorted_bits != block->colours.bits)
        SG_TRY(sort_rare(planes, &fast->mask, memory, slice));
    planes->sorted_bits = block->colours.bits;
    return sg_recent_prepare(&planes->recent, memory, shape_of(fast), block->colours, round->values,
                             block->known, block->first, SG_BLOCK, slice);
}

void sg_planes_release(sg_rare_planes *planes, sg_memory *memory)
{
    sg_recent_release(&planes->recent, memory);
    sg_release(memory, &planes->heaps);
    sg_release(memory, &planes->groups);
}

/* ---- Marking ---- */

static void mark(uint8_t *marks, size_t index, uint32_t code)
{
    marks[(size_t)code / 8 * SG_BLOCK + index] |= (uint8_t)(1U << code % 8);
}

/* The splits of a rare heap and a common one that has no plane. */
static int64_t mark_outliers(const sg_round *round, const sg_block *block, uint64_t take,
                             uint8_t *marks)
{
    const sg_rare_planes *planes = &round->fast->planes;
    const sg_heap_value *outliers = planes->recent.outliers.data,
                        *rare = round->fast->mask.rare.data;
    const sg_colours colours = block->colours;
    const size_t late = planes->late;
    const uint64_t start = block->first;
    size_t steps = late;
    for (size_t i = planes->recent.outlier_count, first = 0; i-- && first < late; steps++) {
        uint64_t base = outliers[i].heap + take - start; /* may wrap; a sum with a heap unwraps */
        while (first < late && (uint64_t)outliers[i].heap + take + rare[first].heap < start)
            first++;
        uint32_t value = outliers[i].value;
        for (size_t k = first; k < late && base + rare[k].heap < SG_BLOCK; k++, steps += 2)
            mark(marks, (size_t)(base + rare[k].heap), sg_code_of(colours, value ^ rare[k].value));
    }
    return (int64_t)steps;
}

/* The splits of a rare heap that lies past the planes' reach. */
static int64_t mark_late(const sg_round *round, const sg_block *block, uint64_t take,
                         uint8_t *marks)
{
    const sg_mask *mask = &round->fast->mask;
    const sg_heap_value *rare = mask->rare.data;
    const sg_colours colours = block->colours;
    for (size_t i = round->fast->planes.late; i < mask->rare_count; i++) {
        uint64_t distance = take + rare[i].heap, first = block->first;
        uint64_t stop = sg_min(first + SG_BLOCK, block->known + distance);
        for (uint64_t heap = sg_max(first, distance + 1); heap < stop; heap++) {
            uint32_t value = round->values[heap - distance] ^ rare[i].value;
            if (sg_is_common(colours, heap, value))
                mark(marks, (size_t)(heap - first), sg_code_of(colours, value));
        }
    }
    return 3 * (int64_t)SG_BLOCK * (int64_t)(mask->rare_count - round->fast->planes.late);
}

int64_t sg_planes_fill(const sg_round *round, sg_block *block, size_t job)
{
    sg_fast *fast = round->fast;
    sg_rare_planes *planes = &fast->planes;
    const sg_group *groups = planes->groups.data;
    size_t stride = sg_recent_stride(planes->recent.shape), bytes = block->width * SG_BLOCK;
    size_t first = planes->dense * job / block->jobs,
           stop = planes->dense * (job + 1) / block->jobs;
    sg_recent_mark(&planes->recent, block->colours, round->values, block->known, first, stop);
    uint8_t *marks = memset(sg_marks_of(block, job), 0, bytes);
    for (size_t turn = 0; turn < 8; turn++) {
        if (turn)
            round->loops->flip(marks, bytes, TURNS[turn] ^ TURNS[turn - 1]);
        for (size_t plane = first; plane < stop; plane++)
            for (size_t take = 0; take < fast->take_count; take++)
                round->loops->or_groups(
                    marks, (uint32_t)plane,
                    sg_recent_at(&planes->recent, block->first - sg_take(fast, take)) +
                        plane * stride,
                    planes->heaps.data, groups + planes->turns[turn],
                    planes->turns[turn + 1] - planes->turns[turn]);
    }
    uint64_t marked = (uint64_t)fast->take_count * (stop - first) * planes->late * SG_BLOCK;
    int64_t steps = (int64_t)(marked / round->loops->bytes_a_step + bytes / 4);
    for (size_t take = 0; !job && take < fast->take_count; take++)
        steps += mark_outliers(round, block, sg_take(fast, take), marks) +
                 mark_late(round, block, sg_take(fast, take), marks);
    return steps;
}

void sg_planes_summarise(sg_block *block)
{
    uint8_t *restrict marks = sg_marks_of(block, 0);
    size_t bytes = block->width * SG_BLOCK;
    for (size_t job = 1; job < block->jobs; job++) {
        const uint8_t *restrict more = sg_marks_of(block, job);
        for (size_t i = 0; i < bytes; i++)
            marks[i] |= more[i];
    }
    uint8_t all[SG_BLOCK], full[SG_BLOCK] = {0};
    memset(all, 0xff, sizeof all);
    for (size_t at = 0, open = 1; open && at < bytes; at += SG_BLOCK) {
        uint8_t most = 0;
        for (size_t i = 0; i < SG_BLOCK; i++) {
            all[i] &= marks[at + i];
            full[i] += all[i] == 0xff;
            most = all[i] > most ? all[i] : most;
        }
        open = most == 0xff;
    }
    memcpy(block->full_planes, full, sizeof full);
}
