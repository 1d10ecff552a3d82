/* What all solvers share. They are plain C11, and never print, exit or keep a global.
   Each folder of the core offers what is in the header of its own name.

   Long work is done in slices. A call spends the steps of an `sg_slice`, returns SG_MORE when
   they run out, and goes on from there when called again. Each call makes some progress, however
   few steps it is given. After any failure a solver holds what it held before, and still works.
   One solver serves one thread at a time. */
#ifndef SG_BASE_H
#define SG_BASE_H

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
    SG_STOPPED,   /* the caller's `sg_expand` failed */
    SG_ENDLESS    /* a loop of a user's function has not ended in seconds */
} sg_status;

typedef enum { SG_PORTABLE, SG_AVX2, SG_AVX512, SG_AVX512_VBMI } sg_kernel;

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

#endif
