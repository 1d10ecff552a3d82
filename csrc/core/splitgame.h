/* Everything that the solver offers. It is plain C11: it never prints, exits or keeps a global.

   Long work is done in slices. A call spends the steps of an `sg_slice`, returns SG_MORE when
   they run out, and goes on from there when called again. Each call makes some progress, however
   few steps it is given. After any failure a solver holds what it held before, and still works.
   One solver serves one thread at a time. */
#ifndef SPLITGAME_H
#define SPLITGAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Slices of work ---- */

typedef enum {
    SG_DONE,
    SG_MORE,      /* the slice is spent: call again */
    SG_NO_MEMORY, /* the allocator refused */
    SG_TOO_BIG,   /* the solver would hold more than `max_bytes` */
    SG_TOO_MANY,  /* a search would pass `max_positions` */
    SG_CYCLE,     /* a search came back to a position on its own path */
    SG_STOPPED    /* the caller's `sg_expand` failed */
} sg_status;

typedef enum { SG_PORTABLE, SG_AVX2, SG_AVX512 } sg_kernel;

/* The widest kernel that this build and processor can run. All narrower ones run too. */
sg_kernel sg_best_kernel(void);

/* No result depends on `steps`, `threads` or `kernel`. */
typedef struct {
    int64_t steps; /* counted down; a step takes about a nanosecond */
    uint64_t max_bytes;
    uint64_t max_positions;
    unsigned threads;
    sg_kernel kernel;
} sg_slice;

/* `resize` acts as realloc does, and frees when `bytes` is 0. A NULL allocator means libc's. */
typedef struct {
    void *(*resize)(void *owner, void *block, size_t bytes);
    void *owner;
} sg_allocator;

/* The sizes first, first + step, ...: `count` of them. */
typedef struct {
    uint64_t first, step;
    size_t count;
} sg_window;

/* ---- Proved periods ---- */

/* Zero it, then pass it to a `_prove` function until SG_DONE. `period` is 0 if none is proved. */
typedef struct {
    uint64_t preperiod, period;
    uint64_t through; /* the largest size that the proof relies on */
    struct {
        unsigned pass, phase;
        uint64_t cursor, shift, wanted, hash, power;
    } scan; /* private */
} sg_proof;

/* ---- The split game ---- */

typedef struct {
    uint64_t min_part; /* from 1 to 2**40 */
    bool unequal, misere;
} sg_split_rule;

/* Closed forms of the standard rules, for piles of 1 or more. */
bool sg_standard_wins(uint64_t n, uint64_t m);
unsigned sg_standard_value(uint64_t n, uint64_t m);
unsigned sg_standard_remoteness(uint64_t n, uint64_t m);
/* False if the game is over. */
bool sg_standard_move(uint64_t n, uint64_t m, uint64_t parts[2]);

/* What a solver keeps for each pile, and the summary that it gives of one. */
typedef enum {
    SG_WINS,   /* uint8_t: 1 if the pile has a winning split */
    SG_VALUES, /* uint64_t[]: the set of the values of its splits */
    SG_SCORES  /* int32_t[3]: its best score, the pile, the larger part of its best split */
} sg_split_kind;

#define SG_MAX_PILE ((uint64_t)1 << 22)

typedef struct sg_split sg_split;

sg_split *sg_split_new(sg_split_rule rule, sg_split_kind kind, const sg_allocator *allocator);
void sg_split_free(sg_split *split);
/* Piles below this are solved. */
uint64_t sg_split_count(const sg_split *split);
/* Runs the recurrence for every pile below `count`, which is at most SG_MAX_PILE + 1. */
sg_status sg_split_advance(sg_split *split, uint64_t count, sg_slice *slice);
/* The bytes in a summary. For SG_VALUES it grows as the solver advances. */
size_t sg_split_summary_bytes(const sg_split *split);
/* Summarises solved piles from `*cursor` on. Finding a best split takes a scan of the pile, so
   SG_SCORES leaves the larger part 0 unless `with_splits` is set. */
sg_status sg_split_summarise(const sg_split *split, sg_window piles, bool with_splits, void *out,
                             size_t *cursor, sg_slice *slice);
/* Looks for a proved period of the losing piles in the solved piles below `count` (SG_WINS). */
sg_status sg_split_prove(const sg_split *split, uint64_t count, sg_proof *proof, sg_slice *slice);

/* The two recurrences of an algorithms course, with every split counted. */
typedef struct {
    sg_split_rule rule;
    uint32_t n, m;
    bool by_cells;
    uint8_t *won;    /* the caller's: (N + 1)**2 bytes by cells, else N + 1; N = max(n, m) */
    uint32_t *order; /* the caller's: two numbers an entry by cells, else one */
    size_t filled;   /* this and the rest start at 0 */
    uint64_t splits;
    uint32_t move[2]; /* a winning move; zeros if there is none */
    bool wins;
} sg_textbook;

size_t sg_textbook_entries(const sg_textbook *job);
sg_status sg_textbook_advance(sg_textbook *job, sg_slice *slice);

/* ---- Tables from two lists of summaries ---- */

typedef enum {
    SG_JOIN_WINS,       /* SG_WINS summaries to uint8_t */
    SG_JOIN_VALUES,     /* SG_VALUES summaries to int32_t */
    SG_JOIN_REMOTENESS, /* SG_SCORES summaries to int32_t */
    SG_JOIN_MOVES,      /* SG_SCORES summaries with splits to int32_t[2], -1 if there is no move */
    SG_JOIN_XOR,        /* int32_t to int32_t */
    SG_JOIN_DIFFER      /* int32_t to uint8_t: whether their XOR is not 0 */
} sg_join_kind;

/* Two unsplittable piles are joined as in normal play. */
typedef struct {
    sg_join_kind kind;
    const void *rows, *columns;
    size_t row_count, column_count, summary_bytes;
    void *out;
} sg_join;

size_t sg_join_cell_bytes(sg_join_kind kind);
sg_status sg_join_advance(const sg_join *job, size_t *cell, sg_slice *slice);

/* ---- Heap games ---- */

/* The bits of an octal digit: what may be left of the heap after a take. */
enum { SG_LEAVE_NONE = 1, SG_LEAVE_ONE = 2, SG_LEAVE_TWO = 4 };

/* A rule comes with each call, so that an endless set of takes can be listed as far as needed. */
typedef struct {
    const uint64_t *takes; /* ascending, at most 2**62; a take of 0 must be SG_LEAVE_TWO alone */
    const uint8_t *digits;
    size_t count;
    bool unequal, misere;
} sg_heap_rule;

/* Misère play and SG_REMOTENESS need a rule without SG_LEAVE_TWO; the search does the others. */
typedef enum {
    SG_GRUNDY,
    SG_GRUNDY_PLAIN, /* the same values, by a plain mex over every move */
    SG_REMOTENESS
} sg_sequence_kind;

#define SG_MAX_HEAPS ((uint64_t)1 << 32)

typedef struct sg_sequence sg_sequence;

sg_sequence *sg_sequence_new(sg_sequence_kind kind, const sg_allocator *allocator);
void sg_sequence_free(sg_sequence *sequence);
/* Heaps below this are solved. */
uint64_t sg_sequence_count(const sg_sequence *sequence);
/* Solves at least the heaps below `count`, which is at most SG_MAX_HEAPS. */
sg_status sg_sequence_advance(sg_sequence *sequence, const sg_heap_rule *rule, uint64_t count,
                              sg_slice *slice);
uint32_t sg_sequence_at(const sg_sequence *sequence, uint64_t heap);
/* Copies values out from `*cursor` on. If `period` is not 0, a heap of `end` or more is moved back
   by it; the window's first heap must then lie in the last period, and its step be below it. */
sg_status sg_sequence_read(const sg_sequence *sequence, sg_window heaps, uint64_t end,
                           uint64_t period, int32_t *out, size_t *cursor, sg_slice *slice);
/* Looks for a proved period in the solved heaps below `count`: of the values, or with `outcomes`
   of who wins. The rule must list all of its takes. */
sg_status sg_sequence_prove(const sg_sequence *sequence, const sg_heap_rule *rule, uint64_t count,
                            bool outcomes, sg_proof *proof, sg_slice *slice);

/* ---- Wythoff's game ---- */

typedef struct sg_wythoff sg_wythoff;

/* Solves the piles below `rows` and `columns`, in memory that grows with rows * columns / 4. */
sg_wythoff *sg_wythoff_new(size_t rows, size_t columns, bool misere, bool remoteness,
                           const sg_allocator *allocator);
void sg_wythoff_free(sg_wythoff *wythoff);
/* How many cells there are, and how many of them are solved. */
uint64_t sg_wythoff_cells(const sg_wythoff *wythoff);
size_t sg_wythoff_count(const sg_wythoff *wythoff);
/* Writes Grundy values, or remoteness, row by row. Every call must get the same `out`. */
sg_status sg_wythoff_advance(sg_wythoff *wythoff, int32_t *out, sg_slice *slice);

/* ---- The general search ---- */

typedef struct sg_search sg_search;

typedef struct {
    const int64_t *piles;
    size_t count;
} sg_position;

typedef struct {
    uint32_t value, remoteness;
} sg_answer;

/* Calls sg_search_offer for each move, and passes on any status but SG_DONE. */
typedef sg_status (*sg_expand)(void *rules, sg_position position, sg_search *search);

sg_search *sg_search_new(bool misere, const sg_allocator *allocator);
void sg_search_free(sg_search *search);
/* The positions met so far. */
uint64_t sg_search_count(const sg_search *search);
/* What is solved is kept, so every call must bring the same rules. */
sg_status sg_search_solve(sg_search *search, sg_position position, sg_expand expand, void *rules,
                          sg_answer *answer, sg_slice *slice);
sg_status sg_search_offer(sg_search *search, sg_position move);
/* After SG_CYCLE: how many positions it has, and each of them, valid until the next call. */
size_t sg_search_cycle_length(const sg_search *search);
sg_position sg_search_cycle_at(sg_search *search, size_t index);

/* The `sg_expand` of heap games. `rules` is an sg_heap_rule; heaps come largest first. */
sg_status sg_expand_heaps(void *rules, sg_position position, sg_search *search);

#endif
