/* Moore's minimising: split classes of states, a pass at a time, until a pass splits none.

   A pass rebuilds every fork with classes in place of states. Equal forks are shared, so two
   states have the same transitions just when they get the same link. */
#include "builder.h"

#include <string.h>

static uint32_t rebuilt(const sg_builder *builder, sg_automaton source, uint32_t link)
{
    return ((const uint32_t *)builder->values.data)[sg_vertex(source, link)];
}

/* `values` holds each vertex's link in the result, and `work` each state's in the next pass. */
static sg_status pass(sg_builder *builder, sg_automaton source, sg_slice *slice)
{
    uint32_t *links = builder->values.data, *next_links = builder->work.data;
    while (builder->cursor < source.fork_count + source.state_count) {
        size_t at = builder->cursor;
        if (at < source.fork_count) {
            sg_fork fork = source.forks[at];
            for (size_t digit = 0; digit < 2; digit++)
                fork.links[digit] = rebuilt(builder, source, fork.links[digit]);
            SG_TRY(sg_make_fork(builder, fork, &links[source.state_count + at], slice));
        } else {
            at -= source.fork_count;
            sg_state state = {rebuilt(builder, source, source.states[at].link),
                              source.states[at].accepts};
            const uint32_t key[] = {state.link, state.accepts, links[at]};
            uint32_t group = 0;
            SG_TRY(sg_index_add(&builder->memory, &builder->keys, (sg_key){key, 3}, &group, slice));
            ((sg_state *)builder->states.data)[group] = state;
            next_links[at] = SG_TO_STATE | group;
        }
        builder->cursor++;
        if (--slice->steps <= 0)
            return SG_MORE;
    }
    return SG_DONE;
}

sg_status sg_automaton_minimise(sg_builder *builder, sg_automaton source, sg_slice *slice)
{
    size_t count = source.state_count;
    if (!builder->started) {
        sg_memory *memory = &builder->memory;
        SG_TRY(sg_reserve(memory, &builder->states, count * sizeof(sg_state), slice));
        SG_TRY(sg_reserve(memory, &builder->work, count * sizeof(uint32_t), slice));
        SG_TRY(sg_reserve(memory, &builder->values, (count + source.fork_count) * sizeof(uint32_t),
                          slice));
        uint32_t *links = builder->values.data;
        builder->class_count = 1;
        for (size_t at = 0; at < count; at++) {
            bool differs = source.states[at].accepts != source.states[0].accepts;
            links[at] = SG_TO_STATE | differs;
            builder->class_count = differs ? 2 : builder->class_count;
        }
        builder->started = true;
    }
    /* Classes are numbered by their first states, so a pass that splits none renumbers none, and
       the forks that it built are the result's. */
    for (;;) {
        SG_TRY(pass(builder, source, slice));
        if (builder->keys.names.count == builder->class_count)
            break;
        builder->class_count = builder->keys.names.count;
        memcpy(builder->values.data, builder->work.data, count * sizeof(uint32_t));
        sg_hash_clear(&builder->keys.names);
        sg_hash_clear(&builder->forks.names);
        builder->cursor = 0;
    }
    builder->state_count = builder->class_count;
    return SG_DONE;
}
