/* The builder's memory, its index of keys, and automata from full tables. */
#include "builder.h"

#include <string.h>

#include "../base/bits.h"

sg_builder *sg_builder_new(uint32_t max_states, const sg_allocator *allocator)
{
    sg_builder *builder = sg_solver_new(sizeof *builder, allocator);
    if (builder)
        builder->max_states = (uint32_t)sg_min(max_states, SG_TO_STATE - 1);
    return builder;
}

void sg_builder_free(sg_builder *builder)
{
    sg_padding *padding = &builder->padding;
    sg_buffer *buffers[] = {
        &builder->states,
        &builder->forks.words,
        &builder->forks.ends,
        &builder->forks.names.slots,
        &builder->keys.words,
        &builder->keys.ends,
        &builder->keys.names.slots,
        &builder->values,
        &builder->work,
        &builder->scratch,
        &padding->first_in,
        &padding->next_in,
        &padding->queue,
        &padding->marks,
    };
    for (size_t i = 0; i < sizeof buffers / sizeof(sg_buffer *); i++)
        sg_release(&builder->memory, buffers[i]);
    sg_solver_free(&builder->memory);
}

sg_automaton sg_builder_result(const sg_builder *builder)
{
    return (sg_automaton){builder->states.data, builder->forks.words.data, builder->state_count,
                          builder->forks.names.count};
}

bool sg_has_track(sg_tracks tracks, uint32_t track)
{
    for (size_t i = 0; i < tracks.count; i++)
        if (tracks.ascending[i] == track)
            return true;
    return false;
}

sg_key sg_index_key(const sg_index *index, uint32_t number)
{
    const uint32_t *ends = index->ends.data;
    uint32_t start = number ? ends[number - 1] : 0;
    return (sg_key){(const uint32_t *)index->words.data + start, ends[number] - start};
}

sg_status sg_index_add(sg_memory *memory, sg_index *index, sg_key key, uint32_t *number,
                       sg_slice *slice)
{
    /* In a large index, each look-up waits for memory. */
    uint32_t count = index->names.count;
    slice->steps -= (count < 1 << 15 ? 70 : 200) + 2 * (int64_t)key.length;
    size_t bytes = key.length * sizeof(uint32_t);
    sg_hash_search search;
    SG_TRY(sg_hash_start(&index->names, memory, sg_hash_of(key.words, key.length), &search, slice));
    for (uint32_t name; (name = sg_hash_next(&index->names, &search));) {
        *number = name - 1;
        sg_key held = sg_index_key(index, *number);
        if (held.length == key.length && memcmp(held.words, key.words, bytes) == 0)
            return SG_DONE;
    }
    uint64_t start = count ? ((uint32_t *)index->ends.data)[count - 1] : 0;
    uint64_t end = start + key.length;
    /* Every number and offset must fit a link. */
    if (end >= SG_TO_STATE || count >= SG_MOST_NAMES)
        return SG_TOO_MANY;
    SG_TRY(sg_make_room(memory, &index->words, (end + 1) * sizeof(uint32_t), slice));
    SG_TRY(sg_make_room(memory, &index->ends, (count + 1ULL) * sizeof(uint32_t), slice));
    memcpy((uint32_t *)index->words.data + start, key.words, bytes);
    ((uint32_t *)index->ends.data)[count] = (uint32_t)end;
    *number = count;
    sg_hash_add(&index->names, search, count + 1);
    slice->steps -= 30;
    return SG_DONE;
}

sg_status sg_make_fork(sg_builder *builder, sg_fork fork, uint32_t *link, sg_slice *slice)
{
    if (fork.links[0] == fork.links[1]) {
        *link = fork.links[0];
        return SG_DONE;
    }
    const uint32_t words[] = {fork.track, fork.links[0], fork.links[1]};
    return sg_index_add(&builder->memory, &builder->forks, (sg_key){words, 3}, link, slice);
}

static sg_status fold_row(sg_builder *builder, const uint32_t *targets, sg_tracks tracks,
                          uint32_t *link, sg_slice *slice)
{
    slice->steps -= 4;
    if (!tracks.count) {
        *link = SG_TO_STATE | targets[0];
        return SG_DONE;
    }
    sg_tracks later = {tracks.ascending + 1, tracks.count - 1};
    sg_fork fork = {tracks.ascending[0], {0, 0}};
    for (size_t digit = 0; digit < 2; digit++)
        SG_TRY(
            fold_row(builder, targets + (digit << later.count), later, &fork.links[digit], slice));
    return sg_make_fork(builder, fork, link, slice);
}

sg_status sg_automaton_from_table(sg_builder *builder, sg_transitions table, sg_slice *slice)
{
    if (table.state_count > builder->max_states)
        return SG_TOO_MANY;
    SG_TRY(sg_reserve(&builder->memory, &builder->states, table.state_count * sizeof(sg_state),
                      slice));
    while (builder->state_count < table.state_count) {
        size_t at = builder->state_count;
        sg_state *state = (sg_state *)builder->states.data + at;
        state->accepts = table.accepts[at] != 0;
        SG_TRY(fold_row(builder, table.targets + (at << table.tracks.count), table.tracks,
                        &state->link, slice));
        builder->state_count++;
        if (slice->steps <= 0)
            return SG_MORE;
    }
    return SG_DONE;
}
