/* The misère quotient of some forms. Its elements are the distinct shifts of the set of lost sums.
 */
#include "sums.h"

#include <string.h>

typedef enum { SOLVING, LISTING, MULTIPLYING, FINISHED } phase;

/* What is kept of each element while they are listed: its set, the element and the form whose sum
   it first was, and then its sum with each form from 1 on. */
enum { SET, PARENT, FORM, SUMS };

struct sg_quotient {
    sg_memory memory;
    sg_sums sums;
    uint32_t level; /* the last form of the quotient in hand */
    phase phase;
    sg_lists numbers; /* a set alone; the note is its element */
    sg_buffer listed, products, lost, elements;
    uint32_t order, row, column;
};

sg_quotient *sg_quotient_new(const sg_allocator *allocator)
{
    return sg_solver_new(sizeof(sg_quotient), allocator);
}

void sg_quotient_free(sg_quotient *quotient)
{
    if (!quotient)
        return;
    sg_memory *memory = &quotient->memory;
    sg_sums_release(&quotient->sums, memory);
    sg_lists_release(&quotient->numbers, memory);
    sg_release(memory, &quotient->listed);
    sg_release(memory, &quotient->products);
    sg_release(memory, &quotient->lost);
    sg_release(memory, &quotient->elements);
    sg_solver_free(memory);
}

uint64_t sg_quotient_count(const sg_quotient *quotient) { return quotient->sums.sets.names.count; }

static uint32_t *listed(const sg_quotient *quotient, uint32_t element)
{
    return (uint32_t *)quotient->listed.data + (size_t)element * (SUMS + quotient->level);
}

/* Finds the element of a set, and lists it if it is new. */
static sg_status number(sg_quotient *quotient, sg_set set, uint32_t *element, sg_slice *slice)
{
    uint32_t name = 0;
    uint64_t words = ((uint64_t)quotient->order + 1) * (SUMS + quotient->level);
    SG_TRY(sg_make_room(&quotient->memory, &quotient->listed, words * sizeof name, slice));
    SG_TRY(sg_lists_find(&quotient->numbers, &quotient->memory, &set, 1, &name, slice));
    uint32_t *note = sg_note(&quotient->numbers, name);
    if (*note == SG_NO_NOTE) {
        uint32_t *entry = listed(quotient, *note = quotient->order++);
        entry[SET] = set;
        entry[PARENT] = quotient->row;
        entry[FORM] = quotient->column + 1;
    }
    *element = *note;
    return SG_DONE;
}

static sg_status solve(sg_quotient *quotient, sg_slice *slice)
{
    sg_set lost = 0;
    uint32_t identity = 0;
    quotient->order = quotient->row = quotient->column = 0;
    SG_TRY(sg_sums_lost(&quotient->sums, quotient->level, &lost));
    sg_lists_release(&quotient->numbers, &quotient->memory);
    SG_TRY(number(quotient, lost, &identity, slice));
    quotient->phase = LISTING;
    return SG_DONE;
}

static sg_status start_multiplying(sg_quotient *quotient, const sg_slice *slice)
{
    sg_memory *memory = &quotient->memory;
    uint64_t order = quotient->order, word = sizeof(uint32_t);
    SG_TRY(sg_reserve(memory, &quotient->products, order * order * word, slice));
    SG_TRY(sg_reserve(memory, &quotient->lost, order, slice));
    SG_TRY(sg_reserve_zeros(memory, &quotient->elements, (quotient->level + 1) * word, slice));
    memcpy((uint32_t *)quotient->elements.data + 1, listed(quotient, 0) + SUMS,
           quotient->level * sizeof(uint32_t));
    quotient->row = 0;
    quotient->phase = MULTIPLYING;
    return SG_DONE;
}

static sg_status list_sum(sg_quotient *quotient, sg_slice *slice)
{
    if (quotient->row == quotient->order) {
        SG_TRY(start_multiplying(quotient, slice));
    } else if (quotient->column == quotient->level) {
        quotient->row++;
        quotient->column = 0;
    } else {
        sg_set set = listed(quotient, quotient->row)[SET];
        uint32_t element = 0;
        SG_TRY(sg_sums_without(&quotient->sums, set, quotient->column + 1, &set));
        SG_TRY(number(quotient, set, &element, slice));
        listed(quotient, quotient->row)[SUMS + quotient->column++] = element;
    }
    return SG_DONE;
}

static void multiply_row(sg_quotient *quotient, sg_slice *slice)
{
    uint32_t order = quotient->order, element = quotient->row++;
    const uint32_t *entry = listed(quotient, element);
    uint32_t *products = quotient->products.data, *row = products + (size_t)element * order;
    const uint32_t *parent = products + (size_t)entry[PARENT] * order;
    for (uint32_t other = 0; other < order; other++)
        row[other] = element ? listed(quotient, parent[other])[SUMS + entry[FORM] - 1] : other;
    ((uint8_t *)quotient->lost.data)[element] = sg_sums_has_zero(&quotient->sums, entry[SET]);
    slice->steps -= 2 * (int64_t)order;
    if (quotient->row == order)
        quotient->phase = FINISHED;
}

sg_status sg_quotient_derive(sg_quotient *quotient, sg_forms forms, sg_monoid *monoid,
                             sg_slice *slice)
{
    if (quotient->level != forms.count - 1)
        quotient->phase = SOLVING;
    quotient->level = forms.count - 1;
    sg_sums_begin(&quotient->sums, &quotient->memory, forms, slice);
    while (quotient->phase != FINISHED) {
        if (quotient->phase == MULTIPLYING)
            multiply_row(quotient, slice);
        else
            SG_TRY(quotient->phase == SOLVING ? solve(quotient, slice) : list_sum(quotient, slice));
        if (slice->steps <= 0 && quotient->phase != FINISHED)
            return SG_MORE;
    }
    *monoid = (sg_monoid){quotient->order, forms.count, quotient->products.data,
                          quotient->lost.data, quotient->elements.data};
    return SG_DONE;
}
