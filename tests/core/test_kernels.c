/* Each inner loop of each kernel does what its declaration says, at every length and shift. */
#include "../../csrc/core/kernels/kernels.h"
#include "check.h"

#include <stdlib.h>
#include <string.h>

/* Exactly as long as the loop may read, so that the sanitizer sees any overrun. */
static void *random_bytes(size_t count)
{
    uint8_t *bytes = malloc(count ? count : 1);
    if (!bytes)
        abort();
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)next_random();
    return bytes;
}

static bool bit(const uint64_t *words, size_t at) { return words[at / 64] >> at % 64 & 1; }

static void test_sieve(const sg_loops *loops, size_t blocks, unsigned shift)
{
    enum { PLANES = 9 };
    size_t stride = blocks * SG_SIEVE_WORDS, bytes = sizeof(uint64_t) * stride * PLANES;
    uint64_t *a = random_bytes(bytes), *b = random_bytes(bytes + sizeof *b);
    uint64_t open[SG_SIEVE_WORDS] = {0};
    for (int i = 0; i < 3; i++) /* few bits, so that each one shows in the result */
        open[next_random() % SG_SIEVE_WORDS] |= (uint64_t)1 << next_random() % 64;
    uint8_t found[PLANES] = {0}, expected[PLANES + 1] = {0};
    loops->sieve(&(sg_sieve){a, b, stride, PLANES, shift}, open, blocks, found);
    for (size_t i = 0; i < 64 * stride; i++) {
        size_t plane = 0;
        while (plane < PLANES && (bit(a + plane * stride, i) || bit(b + plane * stride, i + shift)))
            plane++;
        expected[plane] |= bit(open, i % ((size_t)64 * SG_SIEVE_WORDS));
    }
    CHECK(memcmp(found, expected, PLANES) == 0);
    free(a);
    free(b);
}

static void test_any_clear(const sg_loops *loops, size_t words, unsigned shift)
{
    uint64_t *a = random_bytes(8 * words), *b = random_bytes(8 * words + 8);
    size_t at = next_random() % (64 * words);
    memset(a, 0xff, 8 * words);
    CHECK(!loops->any_clear(a, b, shift, words));
    a[at / 64] ^= (uint64_t)1 << at % 64;
    CHECK(loops->any_clear(a, b, shift, words) == !bit(b, at + shift));
    free(a);
    free(b);
}

static void test_min_of_max(const sg_loops *loops, size_t count)
{
    uint8_t *a = random_bytes(count), *b = random_bytes(count);
    int32_t *c = random_bytes(4 * count), *d = random_bytes(4 * count);
    uint8_t narrow = loops->min_of_max8(a, b, count);
    int32_t wide = loops->min_of_max32(c, d, count);
    bool narrow_met = false, wide_met = false;
    for (size_t i = 0; i < count; i++) {
        CHECK(a[i] >= narrow || b[i] >= narrow);
        CHECK(c[i] >= wide || d[i] >= wide);
        narrow_met = narrow_met || (a[i] <= narrow && b[i] <= narrow);
        wide_met = wide_met || (c[i] <= wide && d[i] <= wide);
    }
    CHECK(narrow_met && wide_met);
    free(a);
    free(b);
    free(c);
    free(d);
}

static void test_cover(const sg_loops *loops, uint16_t distance)
{
    enum { STRIDE = 12, ORIGIN = 200 };
    uint64_t *words = random_bytes(sizeof(uint64_t) * 2 * STRIDE), covered[SG_LANE_WORDS] = {1};
    sg_witness witnesses[] = {{distance, 1}, {77, 0}};
    loops->cover(covered, &(sg_planes){words, STRIDE, ORIGIN}, witnesses, 2);
    for (size_t i = 0; i < (size_t)64 * SG_LANE_WORDS; i++)
        CHECK(bit(covered, i) ==
              (!i || bit(words + STRIDE, ORIGIN - distance + i) || bit(words, ORIGIN - 77 + i)));
    free(words);
}

static void test_xors(const sg_loops *loops, size_t count, uint32_t span)
{
    int16_t *a = random_bytes(2 * count), *b = random_bytes(2 * count);
    uint8_t *row = random_bytes(span + 32), *expected = random_bytes(span);
    memset(row, 0, span + 32);
    memset(expected, 0, span);
    for (size_t i = 0; i < count; i++) {
        a[i] = (int16_t)((uint16_t)a[i] % span);
        b[i] = (int16_t)((uint16_t)b[i] % span);
        expected[a[i] ^ b[i]] = 1;
    }
    sg_pairs pairs = {a, b, count};
    for (uint32_t value = 0; value < span;)
        for (uint32_t stop = loops->mark_xors(pairs, row, value, span);
             value < stop && value < span; value++)
            CHECK(row[value] == expected[value]);
    for (uint32_t value = 0; value < span; value += span / 50 + 1) {
        size_t at = loops->find_xor(pairs, (int16_t)value);
        CHECK((at > 0) == expected[value]);
        for (size_t i = at; i < count; i++)
            CHECK((uint32_t)(a[i] ^ b[i]) != value);
    }
    free(a);
    free(b);
    free(row);
    free(expected);
}

void test_kernels(void)
{
    for (unsigned kernel = SG_PORTABLE; kernel <= sg_best_kernel(); kernel++) {
        const sg_loops *loops = sg_loops_of((sg_kernel)kernel);
        for (unsigned n = 1; n < 200; n++) {
            test_sieve(loops, n % 3 + 1, n % 64);
            test_any_clear(loops, n % 37 + 1, n % 64);
            test_min_of_max(loops, n);
            test_cover(loops, (uint16_t)n);
            test_xors(loops, (size_t)(n - 1) * 47, 2U << n % 15);
        }
    }
}
