/* What the operations on automata share: the builder, and an index that numbers lists of words. */
#ifndef SG_BUILDER_H
#define SG_BUILDER_H

#include "../base/hash_set.h"
#include "automata.h"

#define SG_NO_LINK UINT32_MAX

/* Gives each different key a number, from 0 up in the order that they come. */
typedef struct {
    sg_buffer words;   /* the keys, end to end */
    sg_buffer ends;    /* where each key ends in `words` */
    sg_hash_set names; /* each is a number plus one */
} sg_index;

typedef struct {
    const uint32_t *words;
    size_t length;
} sg_key;

/* `key` must not point into the index itself. */
sg_status sg_index_add(sg_memory *memory, sg_index *index, sg_key key, uint32_t *number,
                       sg_slice *slice);
sg_key sg_index_key(const sg_index *index, uint32_t number);

/* The states that accept once some tracks run on, with any digits, after the others have ended. */
typedef struct {
    sg_buffer first_in, next_in; /* the links into each state and fork, as linked lists */
    sg_buffer queue, marks;
    size_t listed, queued, visited;
} sg_padding;

struct sg_builder {
    sg_memory memory;
    uint32_t max_states;

    sg_buffer states;
    size_t state_count;
    sg_index forks; /* its keys are sg_forks, so its words are the result's forks */

    sg_index keys;
    sg_buffer values, work, scratch;
    sg_padding padding;
    size_t cursor, layer_start, layer_end, class_count;
    uint32_t sinks[2]
                  [2]; /* for each source, a state that rejects everything and one that accepts */
    bool started;
};

static inline bool sg_is_state(uint32_t link) { return link & SG_TO_STATE; }
static inline uint32_t sg_state_of(uint32_t link) { return link & ~SG_TO_STATE; }

/* States and forks in one numbering, states first. */
static inline size_t sg_vertex(sg_automaton source, uint32_t link)
{
    return sg_is_state(link) ? sg_state_of(link) : source.state_count + link;
}

bool sg_has_track(sg_tracks tracks, uint32_t track);

/* The link to a fork of the result, which is shared, or left out if the digit does not matter. */
sg_status sg_make_fork(sg_builder *builder, sg_fork fork, uint32_t *link, sg_slice *slice);

/* Fills `padding.marks`, a byte for each vertex. The tracks that run on are `tracks`, or, with
   `others`, all but those. */
sg_status sg_pad(sg_builder *builder, sg_automaton source, sg_tracks tracks, bool others,
                 sg_slice *slice);

#endif
