/* The period that is found is the least that fits the window, however nearly others do. */
#include "../../csrc/core/base/period.h"
#include "check.h"

enum { COUNT = 1500 };

static uint32_t values[COUNT];

/* Where a shift first holds, up to the end. */
static size_t holds_from(size_t shift)
{
    size_t from = COUNT - shift;
    while (from && values[from - 1] == values[from - 1 + shift])
        from--;
    return from;
}

static void check_period(unsigned width, size_t window, int64_t steps)
{
    static uint8_t bytes[COUNT];
    static uint16_t shorts[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        shorts[i] = bytes[i] = (uint8_t)values[i];
    const void *data[] = {bytes, shorts, values};
    sg_terms terms = {data[width / 2], width, 0, COUNT, false};
    sg_proof proof = {0};
    for (sg_status status = SG_MORE; status == SG_MORE;)
        status =
            sg_prove(terms, (sg_theorem){.reach = window}, &proof, &(sg_slice){.steps = steps});
    size_t period = 1;
    while (period + window <= COUNT && holds_from(period) + period + window > COUNT)
        period++;
    if (period + window > COUNT)
        CHECK(!proof.period);
    else
        CHECK(proof.period == period && proof.preperiod == holds_from(period));
}

void test_periods(void)
{
    for (unsigned trial = 0; trial < 600; trial++) {
        size_t window = 1 + next_random() % 600;
        /* The last terms recur for a term less than the window, just the window, or anything. */
        size_t period = trial % 5 ? 1 + next_random() % (COUNT - window) : COUNT - window;
        size_t run = trial % 4 < 2 ? window - trial % 4 : next_random() % (COUNT - period + 1);
        for (size_t i = 0; i < COUNT; i++)
            values[i] = i + run < COUNT ? (uint32_t)(next_random() % 200) : values[i - period];
        check_period(1U << trial % 3, window, trial % 7 ? 1000000 : 0);
    }
}
