/* Witnesses: showing, for a whole block of heaps at once, that a split reaches a rare value.

   Take a small common heap a of code x, and the plane of bits that marks the recent common heaps of
   code y. Moved up by a and a take, that plane marks heaps that reach the rare value of code x ^ y.
   While a block has so many heaps uncovered that searching them would be costly, a split of one
   of them is kept as such a witness, and a few hundred cover nearly every heap. A heap left
   uncovered proves nothing, and is searched. */
#ifndef SG_WITNESS_H
#define SG_WITNESS_H

#include "../kernels/kernels.h"
#include "recent.h"

enum { SG_MOST_CODES = 1 << 11 }; /* that have witnesses */

/* What is kept for one code. In a round, only the job that covers it touches it. */
typedef struct {
    uint32_t effort; /* the steps that a search for its value takes, on average */
    uint32_t rest;   /* the blocks to wait after a search has failed */
    sg_shifts list;
} sg_witnessed;

/* Shares of the heaps, out of 2**16. They are a copy, since the mask's counts change each round. */
typedef struct {
    uint32_t common;  /* that are common, and have the code */
    uint32_t needing; /* whose values are so large that they must reach its rare value */
} sg_code_shares;

typedef struct {
    sg_recent recent;
    uint32_t bits;      /* the mask that the witnesses were found under */
    uint64_t learnt_at; /* the size at which they were last forgotten */
    uint64_t shared_at; /* the mask's `due` when the shares were taken */
    size_t known;       /* how many codes are in the next two */
    sg_buffer codes;    /* sg_witnessed */
    sg_buffer shares;   /* sg_code_shares */
} sg_witnesses;

#endif
