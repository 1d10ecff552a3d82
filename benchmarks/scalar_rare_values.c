/* The rare-value method as the public solvers have it: one thread, one split at a time.

   Usage: scalar TAKE FIRST MASK LAST

   A move takes TAKE from a heap of at least FIRST, and leaves up to two heaps. Values with an odd
   number of MASK's bits are common; a MASK of 0 tries every split. Prints the sum of the values up
   to heap LAST, which must stay below 2,048, or with a mask below 512. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The rows are as small as the two timed games allow, so that the baseline is not slowed. */
/* NOLINTBEGIN(clang-analyzer-security.ArrayBound) */

static int by_every_split(const uint16_t *values, int rest)
{
    uint8_t reached[2048] = {0};
    for (int part = 0; part <= rest / 2; part++)
        reached[values[part] ^ values[rest - part]] = 1;
    int least = 0;
    while (reached[least])
        least++;
    return least;
}

static int by_rare_parts(const uint16_t *values, int rest, const int *rare, int rare_count,
                         int mask)
{
    uint8_t reached[512] = {0};
    for (int i = 0; i < rare_count && rare[i] <= rest; i++)
        reached[values[rare[i]] ^ values[rest - rare[i]]] = 1;
    int least = 0, part = 1;
    while (reached[least] || !__builtin_parity(least & mask)) {
        for (; !reached[least] && part <= rest / 2; part++)
            reached[values[part] ^ values[rest - part]] = 1;
        if (!reached[least])
            break;
        least++;
    }
    return least;
}

/* NOLINTEND(clang-analyzer-security.ArrayBound) */

int main(int count, char **arguments)
{
    if (count != 5)
        return 2;
    int take = (int)strtol(arguments[1], NULL, 0), first = (int)strtol(arguments[2], NULL, 0);
    int mask = (int)strtol(arguments[3], NULL, 0), last = (int)strtol(arguments[4], NULL, 0);
    if (take < 1 || take > 64 || first < take || last < 1 || last > 1 << 24)
        return 2;
    uint16_t *values = calloc((size_t)last + 1, sizeof *values);
    int *rare = calloc((size_t)last + 1, sizeof *rare), rare_count = 0;
    long sum = 0;
    for (int heap = 0; values && rare && heap <= last; heap++) {
        if (heap >= first)
            values[heap] =
                (uint16_t)(mask ? by_rare_parts(values, heap - take, rare, rare_count, mask)
                                : by_every_split(values, heap - take));
        if (!__builtin_parity(values[heap] & mask))
            rare[rare_count++] = heap;
        sum += values[heap];
    }
    free(values);
    free(rare);
    return printf("%ld\n", sum) < 0;
}
