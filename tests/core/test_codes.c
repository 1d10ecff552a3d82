/* Take-and-break codes and all-but games, against a list of every move. */
#include "../../csrc/core/codes/codes.h"
#include "check.h"

#include <string.h>

enum { HEAPS = 76, ANY = SG_EQUAL | SG_DISTINCT | SG_MIXED, UNEQUAL = SG_DISTINCT | SG_MIXED };

/* The caller's values must outlive a slice. */
static uint32_t values[HEAPS];

static void *create(const void *task, const sg_allocator *allocator)
{
    (void)task;
    return sg_splits_new(allocator);
}

static void destroy(void *solver) { sg_splits_free(solver); }

static uint64_t digest_of(const uint32_t *terms)
{
    uint64_t digest = 0;
    for (size_t heap = 0; heap < HEAPS; heap++)
        digest = fold(digest, terms[heap]);
    return digest;
}

static uint32_t worth(const sg_walk *walk, const uint32_t *known)
{
    uint32_t value = 0;
    for (size_t i = 0; i < walk->count; i++)
        value ^= known[walk->parts[i]];
    return value;
}

static uint64_t by_listing(const void *task)
{
    static sg_walk walk;
    uint32_t known[HEAPS];
    for (uint32_t heap = 0; heap < HEAPS; heap++) {
        bool seen[1024] = {false};
        for (sg_walk_start(&walk);;) {
            CHECK(sg_code_next_move(task, heap, &walk, &(sg_slice){.steps = INT64_MAX}) == SG_DONE);
            if (walk.finished)
                break;
            seen[worth(&walk, known)] = true;
        }
        for (known[heap] = 0; seen[known[heap]];)
            known[heap]++;
    }
    return digest_of(known);
}

static sg_status advance_code(const void *task, void *solver, sg_slice *slice, uint64_t *digest)
{
    static sg_walk walk;
    sg_status status = sg_splits_advance(solver, task, values, HEAPS, slice);
    sg_solved_code solved = {solver, *(const sg_code *)task, values};
    for (uint32_t value = 0; status == SG_DONE && value <= values[HEAPS - 1]; value += 9) {
        sg_walk_start(&walk);
        while (sg_code_next_worth(&solved, HEAPS - 1, value, &walk, slice) == SG_MORE)
            continue;
        CHECK(walk.finished ? value == values[HEAPS - 1] : worth(&walk, values) == value);
    }
    *digest = digest_of(values);
    return status;
}

static sg_status advance_all_but(const void *task, void *solver, sg_slice *slice, uint64_t *digest)
{
    (void)task;
    const uint64_t barred[] = {2, 3};
    sg_status status = sg_all_but_advance(solver, barred, 2, false, values, HEAPS, slice);
    *digest = digest_of(values);
    return status;
}

static sg_slice slice_of(int64_t steps)
{
    return (sg_slice){.steps = steps, .max_bytes = 1 << 24, .max_positions = 1 << 24, .threads = 1};
}

/* A header that is damaged is refused, or at least leads to no access outside the sets. */
static void restore_damaged(const sg_code *code, uint64_t *saved, size_t length)
{
    for (size_t word = 0; word < 5; word++) {
        uint64_t was = saved[word], others[] = {0, was + 1, was * 2, UINT64_MAX};
        for (size_t i = 0; i < 4; i++) {
            uint32_t copy[HEAPS];
            memcpy(copy, values, sizeof copy);
            sg_splits *splits = sg_splits_new(NULL);
            sg_slice slice = slice_of(1000);
            saved[word] = others[i];
            sg_status status = sg_splits_restore(splits, code, copy, HEAPS, saved, length, &slice);
            CHECK(status == SG_STOPPED || others[i] != UINT64_MAX || word > 2);
            if (status == SG_DONE)
                sg_splits_advance(splits, code, copy, HEAPS, &slice);
            sg_splits_free(splits);
        }
        saved[word] = was;
    }
}

/* Each slice is taken by a new solver, from what the one before it saved. */
static void test_saving(const sg_code *code)
{
    static uint64_t saved[1 << 14];
    memset(values, 0, sizeof values);
    sg_splits *splits = sg_splits_new(NULL);
    unsigned slices = 0;
    for (sg_slice slice = slice_of(200);
         sg_splits_advance(splits, code, values, HEAPS, &slice) == SG_MORE; slices++) {
        CHECK(sg_splits_save(splits, code, NULL) <= sizeof saved / sizeof *saved);
        size_t length = (size_t)sg_splits_save(splits, code, saved);
        sg_splits_free(splits);
        if (slices % 16 == 0)
            restore_damaged(code, saved, length);
        splits = sg_splits_new(NULL);
        slice = slice_of(200);
        CHECK(sg_splits_restore(splits, code, values, HEAPS, saved, length + 1, &slice) ==
              SG_STOPPED);
        CHECK(sg_splits_restore(splits, code, values, HEAPS, saved, length, &slice) == SG_DONE);
    }
    sg_splits_free(splits);
    CHECK(slices > 1 && digest_of(values) == by_listing(code));
}

static void test_sumset(void)
{
    const uint64_t from[] = {0, 0, 1 << 5, 0, 0, 1}; /* (1, 5) and (2, 64) */
    const uint32_t sizes[] = {0, 1}, lows[] = {3, 70};
    uint64_t to[6] = {0};
    sg_sumset job = {from, to, 3, 2, sizes, lows, 2};
    size_t row = 0;
    while (sg_sumset_advance(&job, &row, &(sg_slice){0}) == SG_MORE)
        continue;
    const uint64_t expected[] = {0, 0, 1 << 6, 0, 0, 1 << 3}; /* (1, 6), and (2, 67) both ways */
    CHECK(memcmp(to, expected, sizeof to) == 0);
}

void test_codes(void)
{
    /* 0.{1,3!}[F]: its values pass 64, so its sets widen. */
    static const uint8_t rising[] = {0,           0, 0,   0,   0,   0,   ANY, 0,
                                     SG_DISTINCT, 0, ANY, ANY, ANY, ANY, 0};
    /* {2=+}.{0,2?} */
    static const uint8_t equal[] = {0, 0, SG_EQUAL, SG_EQUAL, ANY, 0, UNEQUAL, 0};
    /* 0.300[3] */
    static const uint8_t all_but[] = {0, 0, 0, ANY, ANY, 0, 0, 0, 0, 0, 0, 0, ANY, ANY, 0};
    const sg_code codes[] = {
        {rising, 3, 5, 1, false}, {equal, 2, 4, 0, false}, {all_but, 5, 3, 1, false}};
    for (size_t i = 0; i < 3; i++) {
        check_scenario((scenario){"a code", &codes[i], create, advance_code, destroy, by_listing});
        test_saving(&codes[i]);
    }
    check_scenario((scenario){"all but", &codes[2], create, advance_all_but, destroy, by_listing});
    test_sumset();
}
