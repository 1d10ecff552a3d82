/* Products and projections: each state of the result stands for a list of the sources' states.

   A product's lists are pairs, and a projection's are sets. The forks of a list are followed
   together, track by track, and each list of links that this meets is worked out once. That memo
   is also what lets a slice end anywhere: the next one walks down to where it stopped. */
#include "builder.h"

#include <stdlib.h>

#include "../base/bits.h"

typedef struct {
    sg_automaton sources[2]; /* a projection has the same one twice */
    bool is_product;
    unsigned truth;
    sg_tracks hidden;
} operation;

/* The source that a list's link at this place belongs to. */
static const sg_automaton *source_at(const operation *task, size_t place)
{
    return &task->sources[place != 0];
}

static int by_value(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort_links(uint32_t *links, size_t count)
{
    if (count > 48) {
        qsort(links, count, sizeof *links, by_value);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t link = links[i];
        size_t at = i;
        for (; at && links[at - 1] > link; at--)
            links[at] = links[at - 1];
        links[at] = link;
    }
}

/* Puts a set in order, without repeats or links that cannot matter. Returns its new length. */
static size_t tidy_set(const uint32_t sinks[2], uint32_t *links, size_t count)
{
    sort_links(links, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (links[i] == sinks[1]) {
            links[0] = sinks[1];
            return 1;
        }
        if (links[i] != sinks[0] && (!kept || links[kept - 1] != links[i]))
            links[kept++] = links[i];
    }
    return kept;
}

/* A pair in which one side has reached a sink that rules out acceptance becomes the empty list,
   so that even a product that is not minimised has a sink of its own. Returns the new length. */
static size_t tidy_pair(const sg_builder *builder, unsigned truth, const uint32_t *links,
                        size_t count)
{
    static const unsigned bits_with[2][2] = {{0x3, 0xC}, {0x5, 0xA}}; /* by side and answer */
    for (size_t side = 0; side < count; side++)
        for (size_t accepts = 0; accepts < 2; accepts++)
            if (links[side] == builder->sinks[side][accepts] && !(truth & bits_with[side][accepts]))
                return 0;
    return count;
}

/* Numbers the list of `count` links in the scratch buffer. */
static sg_status add_list(sg_builder *builder, const operation *task, size_t count,
                          uint32_t *number, sg_slice *slice)
{
    uint32_t *links = builder->scratch.data, known = builder->keys.names.count;
    if (task->is_product) {
        count = tidy_pair(builder, task->truth, links, count);
    } else {
        slice->steps -= 16 * (int64_t)count;
        count = tidy_set(builder->sinks[0], links, count);
    }
    SG_TRY(sg_make_room(&builder->memory, &builder->values, (known + 1ULL) * sizeof known, slice));
    SG_TRY(sg_index_add(&builder->memory, &builder->keys, (sg_key){links, count}, number, slice));
    if (*number == known)
        ((uint32_t *)builder->values.data)[known] = SG_NO_LINK;
    return SG_DONE;
}

static sg_status make_scratch(sg_builder *builder, size_t links, sg_slice *slice)
{
    return sg_make_room(&builder->memory, &builder->scratch, (links + 2) * sizeof(uint32_t), slice);
}

/* The list that follows when `track` has a digit from `first` to `last`. */
static sg_status follow(sg_builder *builder, const operation *task, uint32_t number, uint32_t track,
                        unsigned first, unsigned last, uint32_t *next, sg_slice *slice)
{
    sg_key list = sg_index_key(&builder->keys, number);
    SG_TRY(make_scratch(builder, 2 * list.length, slice));
    uint32_t *links = builder->scratch.data;
    size_t count = 0;
    for (size_t i = 0; i < list.length; i++) {
        uint32_t link = list.words[i];
        const sg_fork *forks = source_at(task, i)->forks;
        if (sg_is_state(link) || forks[link].track != track)
            links[count++] = link;
        else
            for (unsigned digit = first; digit <= last; digit++)
                links[count++] = forks[link].links[digit];
    }
    return add_list(builder, task, count, next, slice);
}

static bool list_accepts(const sg_builder *builder, const operation *task, sg_key list)
{
    if (task->is_product && list.length) {
        unsigned left = task->sources[0].states[sg_state_of(list.words[0])].accepts;
        unsigned right = task->sources[1].states[sg_state_of(list.words[1])].accepts;
        return task->truth >> (2 * left + right) & 1;
    }
    const uint8_t *marks = builder->padding.marks.data;
    for (size_t i = 0; i < list.length; i++)
        if (marks[sg_state_of(list.words[i])])
            return true;
    return false;
}

/* Until its transitions are known, a state's link holds the number of its list. */
static sg_status add_state(sg_builder *builder, const operation *task, uint32_t number,
                           uint32_t *link, sg_slice *slice)
{
    size_t count = builder->state_count;
    if (count >= builder->max_states)
        return SG_TOO_MANY;
    SG_TRY(sg_make_room(&builder->memory, &builder->states, (count + 1) * sizeof(sg_state), slice));
    bool accepts = list_accepts(builder, task, sg_index_key(&builder->keys, number));
    ((sg_state *)builder->states.data)[builder->state_count++] = (sg_state){number, accepts};
    *link = SG_TO_STATE | (uint32_t)count;
    return SG_DONE;
}

/* The result's link for a list. The depth is at most the number of tracks. */
static sg_status resolve(sg_builder *builder, const operation *task, uint32_t number,
                         uint32_t *link, sg_slice *slice)
{
    *link = ((uint32_t *)builder->values.data)[number];
    if (*link != SG_NO_LINK)
        return SG_DONE;
    sg_key list = sg_index_key(&builder->keys, number);
    uint32_t track = SG_NO_LINK, next = 0;
    for (size_t i = 0; i < list.length; i++)
        if (!sg_is_state(list.words[i]))
            track = (uint32_t)sg_min(track, source_at(task, i)->forks[list.words[i]].track);

    if (track == SG_NO_LINK) {
        SG_TRY(add_state(builder, task, number, link, slice));
    } else if (sg_has_track(task->hidden, track)) {
        SG_TRY(follow(builder, task, number, track, 0, 1, &next, slice));
        SG_TRY(resolve(builder, task, next, link, slice));
    } else {
        sg_fork fork = {track, {0, 0}};
        for (unsigned digit = 0; digit < 2; digit++) {
            SG_TRY(follow(builder, task, number, track, digit, digit, &next, slice));
            SG_TRY(resolve(builder, task, next, &fork.links[digit], slice));
        }
        SG_TRY(sg_make_fork(builder, fork, link, slice));
    }
    ((uint32_t *)builder->values.data)[number] = *link;
    return slice->steps > 0 ? SG_DONE : SG_MORE;
}

static void find_sinks(sg_automaton source, uint32_t sinks[2], sg_slice *slice)
{
    sinks[0] = sinks[1] = SG_NO_LINK;
    for (uint32_t state = 0; state < source.state_count; state++)
        if (source.states[state].link == (SG_TO_STATE | state))
            sinks[source.states[state].accepts] = SG_TO_STATE | state;
    slice->steps -= (int64_t)source.state_count;
}

static sg_status start(sg_builder *builder, const operation *task, sg_slice *slice)
{
    for (size_t side = 0; side < 2; side++)
        find_sinks(task->sources[side], builder->sinks[side], slice);
    SG_TRY(make_scratch(builder, 0, slice));
    uint32_t *links = builder->scratch.data, number = 0, link = 0;
    links[0] = links[1] = SG_TO_STATE;
    SG_TRY(add_list(builder, task, 2, &number, slice));
    return resolve(builder, task, number, &link, slice);
}

static sg_status explore(sg_builder *builder, const operation *task, sg_slice *slice)
{
    if (!builder->state_count)
        SG_TRY(start(builder, task, slice));
    for (; builder->cursor < builder->state_count; builder->cursor++) {
        uint32_t number = ((sg_state *)builder->states.data)[builder->cursor].link, link = 0;
        sg_key list = sg_index_key(&builder->keys, number);
        SG_TRY(make_scratch(builder, list.length, slice));
        uint32_t *links = builder->scratch.data;
        for (size_t i = 0; i < list.length; i++)
            links[i] = source_at(task, i)->states[sg_state_of(list.words[i])].link;
        SG_TRY(add_list(builder, task, list.length, &number, slice));
        SG_TRY(resolve(builder, task, number, &link, slice));
        ((sg_state *)builder->states.data)[builder->cursor].link = link;
    }
    return SG_DONE;
}

sg_status sg_automaton_product(sg_builder *builder, sg_automaton left, sg_automaton right,
                               unsigned truth, sg_slice *slice)
{
    operation task = {{left, right}, true, truth, {NULL, 0}};
    return explore(builder, &task, slice);
}

sg_status sg_automaton_project(sg_builder *builder, sg_automaton source, sg_tracks hidden,
                               sg_slice *slice)
{
    SG_TRY(sg_pad(builder, source, hidden, false, slice));
    operation task = {{source, source}, false, 0, hidden};
    return explore(builder, &task, slice);
}
