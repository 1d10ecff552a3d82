/* The inner loops, as one table of functions for each instruction set. */
#ifndef SG_KERNELS_H
#define SG_KERNELS_H

#include "../base/base.h"
#include "../base/bytes.h"

/* MSVC cannot choose an instruction set for one function, and GCC on Windows misaligns vectors. */
#if defined(__x86_64__) && defined(__GNUC__) && (defined(__clang__) || !defined(_WIN32))
#define SG_X86_KERNELS 1
#else
#define SG_X86_KERNELS 0
#endif

enum {
    SG_SIEVE_BYTES = 128, /* of the splits that are sieved together */
    SG_SIEVE_SLACK = 64,  /* how many bytes further the larger parts of other piles lie */
    SG_SIEVE_PLANES = 32, /* the most planes in one call */
    SG_BUCKET_PILE_BYTES = 128,
    SG_BUCKET_BYTES = SG_BUCKET_PILE_BYTES + 32, /* with room for the bits to be shifted in */
    SG_LAG = 32,
    SG_LAGS = 4
};

enum { SG_GROUP_BYTES = 512, SG_COVER_BYTES = 64, SG_SHIFT_SLOTS = 136 };

/* One value's bits for a tile of splits. The whole is a multiple of a cache line. */
typedef struct {
    uint8_t smaller[SG_SIEVE_BYTES], larger[SG_SIEVE_BYTES + SG_SIEVE_SLACK];
    uint32_t bit; /* what it adds to `found` */
    uint8_t padding[SG_SIEVE_SLACK - sizeof(uint32_t)];
} sg_sieve_plane;

/* Whether a plane closes none of a tile's splits, or all. SG_SOME may be said of any. */
typedef enum { SG_NONE, SG_SOME, SG_ALL } sg_closes;

typedef struct {
    uint64_t found; /* a bit for each plane that closed a split; a second pile's from bit 32 on */
    bool alive;     /* whether any split is still open */
} sg_sieved;

/* Two streams of values, none negative. */
typedef struct {
    const int16_t *a, *b;
    size_t count;
} sg_pairs;

/* Places in planes of bits: for each shift from 0 to 7, a list of offsets in bytes. */
typedef struct {
    uint16_t counts[8];
    int32_t offsets[8][SG_SHIFT_SLOTS];
} sg_shifts;

/* The entries of a list from `first` up to `stop`, and the row that they go to. */
typedef struct {
    uint32_t first, stop, row;
} sg_group;

static inline size_t sg_find_xor_plainly(sg_pairs pairs, int16_t value)
{
    size_t stop = pairs.count;
    while (stop && (pairs.a[stop - 1] ^ pairs.b[stop - 1]) != value)
        stop--;
    return stop;
}

/* Marks the four 16-bit values of a word, whose order does not matter. */
static inline void sg_mark_four(uint64_t values, uint8_t *row)
{
    row[(uint16_t)values] = row[(uint32_t)values >> 16] = 1;
    row[(uint16_t)(values >> 32)] = row[values >> 48] = 1;
}

static inline void sg_mark_xors_plainly(sg_pairs pairs, uint8_t *row)
{
    size_t i = 0;
    /* Loads go in a batch, since one may have to wait for the address of every store before it. */
    for (; i + 16 <= pairs.count; i += 16) {
        uint64_t xors[4];
        for (size_t k = 0; k < 4; k++)
            xors[k] = sg_load(pairs.a + i + 4 * k) ^ sg_load(pairs.b + i + 4 * k);
        for (size_t k = 0; k < 4; k++)
            sg_mark_four(xors[k], row);
    }
    for (; i < pairs.count; i++)
        row[(uint16_t)pairs.a[i] ^ (uint16_t)pairs.b[i]] = 1;
}

typedef struct {
    /* Copies the bits of `a` from `a_first` on, and of `b` from `b_first` on. It reads a byte more.
     */
    sg_closes (*copy_plane)(sg_sieve_plane *copy, const uint8_t *a, uint64_t a_first,
                            const uint8_t *b, uint64_t b_first);
    /* Closes each bit of `open` at the first plane where it is clear in both parts, and puts the
       others in `left`, which may be `open`. Both hold the splits of two piles. The larger parts of
       the first are read from byte `lag` on, and those of the second SG_LAG further. */
    sg_sieved (*sieve)(const uint8_t *open, uint8_t *left, const sg_sieve_plane *planes,
                       size_t count, size_t lag);
    /* The same for one pile, in place, on SG_SIEVE_SLACK bytes of planes that lie `stride` apart.
       Plane i has bit i, and `b` is read from bit `b_first` on, and so a byte further. */
    sg_sieved (*sieve_near)(uint8_t *open, const uint8_t *a, const uint8_t *b, uint64_t b_first,
                            size_t stride, size_t count);
    /* For each i, ORs the bytes from set - i on into the bucket of patterns[i], unless that is 0.
       A bucket counts as clear until it is marked in `used`. */
    void (*fill_buckets)(uint8_t *buckets, uint8_t *used, const uint8_t *patterns,
                         const uint8_t *set, size_t count);
    /* The least of max(a[i], b[i]). */
    uint8_t (*min_of_max8)(const uint8_t *a, const uint8_t *b, size_t count);
    int32_t (*min_of_max32)(const int32_t *a, const int32_t *b, size_t count);
    /* For each j, the least of max(a[i], b[i - j * SG_LAG]). `count` is a multiple of SG_LAG. */
    void (*lagged_min_of_max)(const uint8_t *a, const uint8_t *b, size_t count,
                              uint8_t least[SG_LAGS]);
    /* Sets SG_COVER_BYTES to the OR of the bits from each place on. It reads 8 bytes further. */
    void (*cover)(uint8_t *covered, const uint8_t *origin, const sg_shifts *places);
    /* For each group, ORs the bytes from origin - distances[i] on, for each of its entries, into
       the SG_GROUP_BYTES of row `row ^ plane`. */
    void (*or_groups)(uint8_t *rows, uint32_t plane, const uint8_t *origin,
                      const uint32_t *distances, const sg_group *groups, size_t count);
    /* Moves bit i of each byte to i ^ `bit`, which is 1, 2 or 4. `count` is a multiple of 8. */
    void (*flip)(uint8_t *bytes, size_t count, unsigned bit);
    /* One more than the index of the last pair whose XOR is `value`, or 0 if there is none. */
    size_t (*find_xor)(sg_pairs pairs, int16_t value);
    /* Sets row[x] to 1 for each XOR x from `first` up to the value returned, and perhaps others.
       `first` is 0, or was returned before. XORs are below `span`, and the row is 32 longer. */
    uint32_t (*mark_xors)(sg_pairs pairs, uint8_t *row, uint32_t first, uint32_t span);
    unsigned marks_a_step, bytes_a_step; /* the speeds of `mark_xors` and `or_groups` */
} sg_loops;

/* The entries that every kernel has its own functions for, of the same names. */
#define SG_OWN_LOOPS                                                                               \
    .copy_plane = copy_plane, .sieve = sieve, .sieve_near = sieve_near,                            \
    .fill_buckets = fill_buckets, .min_of_max8 = min_of_max8, .min_of_max32 = min_of_max32,        \
    .lagged_min_of_max = lagged_min_of_max, .mark_xors = mark_xors, .marks_a_step = MARKS_A_STEP

/* A loop that only moves vectors is unrolled first, or GCC makes it a slow copy through memory. */
#define SG_UNROLLED _Pragma("GCC unroll 16")

const sg_loops *sg_loops_of(sg_kernel kernel);

extern const sg_loops sg_portable_loops, sg_avx2_loops, sg_avx512_loops, sg_avx512_vbmi_loops;

#endif
