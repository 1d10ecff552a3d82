/* The planes of the recent heaps stay right as they creep, and when they are moved back. */
#include "../../csrc/core/heaps/recent.h"
#include "check.h"

enum { HEAPS = 120 * SG_BLOCK, CODES = 24 };

static const sg_colours ODD_IS_COMMON = {.bits = 2};
static uint16_t values[HEAPS];

static bool has_outlier(const sg_recent *recent, uint64_t heap)
{
    const sg_heap_value *outliers = recent->outliers.data;
    size_t times = 0;
    for (size_t i = 0; i < recent->outlier_count; i++)
        times += outliers[i].heap == heap && outliers[i].value == values[heap];
    return times == 1;
}

/* From the reach before a block to its end. */
static void check_planes(const sg_recent *recent, uint64_t first, uint64_t count)
{
    const sg_recent_shape shape = recent->shape;
    const size_t codes = shape.planes << shape.shift;
    for (uint64_t heap = first - sg_min(first, shape.reach); heap < first + SG_BLOCK; heap++) {
        bool common = heap && heap < count && values[heap] % 2;
        for (size_t code = 0; code < codes; code++) {
            const uint8_t *plane =
                sg_recent_at(recent, heap) + (code >> shape.shift) * sg_recent_stride(shape);
            bool marked = *plane >> (shape.shift ? code : heap) % 8 & 1;
            CHECK(marked == (common && values[heap] / 2U == code));
        }
        if (common && shape.shift && values[heap] / 2U >= codes)
            CHECK(has_outlier(recent, heap));
    }
}

static void creep(sg_recent_shape shape, size_t lag)
{
    sg_memory *memory = sg_solver_new(sizeof *memory, NULL);
    sg_slice slice = {.max_bytes = 1 << 24};
    sg_recent recent = {0};
    unsigned moves = 0;
    for (uint64_t count = 1; count < HEAPS; count += next_random() % (SG_BLOCK + 1)) {
        uint64_t first = (count + next_random() % SG_BLOCK) / 8 * 8;
        int64_t base = recent.base;
        first = sg_max(first, recent.first);
        CHECK(!sg_recent_prepare(&recent, memory, shape, ODD_IS_COMMON, values, count, first, lag,
                                 &slice));
        for (size_t plane = 0; lag && plane < shape.planes; plane++)
            sg_recent_mark(&recent, ODD_IS_COMMON, values, count, plane, plane + 1);
        recent.marked = count;
        moves += recent.base != base;
        check_planes(&recent, first, count);
    }
    CHECK(moves > 2);
    sg_recent_release(&recent, memory);
    sg_solver_free(memory);
}

void test_recent(void)
{
    for (size_t heap = 0; heap < HEAPS; heap++)
        values[heap] = (uint16_t)(next_random() % (heap % 50 ? 2 * CODES / 3 * 2 : 2 * CODES));
    creep((sg_recent_shape){3, 2, 2 * (size_t)SG_BLOCK}, SG_BLOCK);
    for (size_t heap = 0; heap < HEAPS; heap++) /* new planes come into use on the way */
        values[heap] %= 2 + heap / (HEAPS / 5);
    creep((sg_recent_shape){0, 3, SG_BLOCK}, 0);
}
