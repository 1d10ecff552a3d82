/* The one hash set. It holds names, which are numbers above 0 for keys that its owner keeps. */
#ifndef SG_HASH_SET_H
#define SG_HASH_SET_H

#include "memory.h"

#define SG_MOST_NAMES ((uint32_t)1 << 30)

typedef struct {
    sg_buffer slots; /* uint64_t: the top half of a key's hash, then its name; 0 is free */
    unsigned bits;   /* there are 2**bits slots */
    uint32_t count;
} sg_hash_set;

/* A key's hash starts as its length, and takes in each of its numbers. */
static inline uint64_t sg_hash_with(uint64_t hash, uint64_t number)
{
    hash = (hash + number) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline uint64_t sg_hash_of(const uint32_t *words, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = sg_hash_with(hash, words[i]);
    return hash;
}

/* A search for one key. It lasts until the set is next searched. */
typedef struct {
    uint64_t tag;
    size_t at;
} sg_hash_search;

sg_status sg_hash_grow(sg_hash_set *set, sg_memory *memory, const sg_slice *slice);

/* Starts a search, with room for the key if it is new. A key's first slot is the top of its hash,
   so growing the set copies it nearly in order. */
static inline sg_status sg_hash_start(sg_hash_set *set, sg_memory *memory, uint64_t hash,
                                      sg_hash_search *search, const sg_slice *slice)
{
    if (set->count >= ((uint64_t)3 << set->bits) / 4)
        SG_TRY(sg_hash_grow(set, memory, slice));
    search->tag = hash * UINT64_C(0xbf58476d1ce4e5b9) >> 32 << 32;
    search->at = (size_t)(search->tag >> (64 - set->bits));
    return SG_DONE;
}

/* The next name that may be the key's, or 0 if there are no more. */
static inline uint32_t sg_hash_next(const sg_hash_set *set, sg_hash_search *search)
{
    const uint64_t *slots = set->slots.data;
    for (uint64_t slot; (slot = slots[search->at]);) {
        search->at = (search->at + 1) & (((size_t)1 << set->bits) - 1);
        if (slot >> 32 == search->tag >> 32)
            return (uint32_t)slot;
    }
    return 0;
}

/* Names the key of a search that has come to its end. The set must have under SG_MOST_NAMES. */
static inline void sg_hash_add(sg_hash_set *set, sg_hash_search search, uint32_t name)
{
    ((uint64_t *)set->slots.data)[search.at] = search.tag | name;
    set->count++;
}

/* Both leave it empty, and the first keeps its room. */
void sg_hash_clear(sg_hash_set *set);
void sg_hash_release(sg_hash_set *set, sg_memory *memory);

#endif
