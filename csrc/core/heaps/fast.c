/* The rare-value method, round by round: choosing how to fill a block, and sharing out the jobs. */
#include "../base/team.h"
#include "block.h"

/* ---- Catching up with the rule and the values ---- */

static sg_status list_takes(sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice)
{
    sg_fast *fast = sequence->fast.data;
    if (fast->rule_count == rule->count)
        return SG_DONE;
    SG_TRY(
        sg_reserve_zeros(&sequence->memory, &fast->stamps, SG_FAST_SPAN * sizeof(uint32_t), slice));
    SG_TRY(sg_reserve(&sequence->memory, &fast->takes, (uint64_t)rule->count * sizeof(uint64_t),
                      slice));
    fast->take_count = 0;
    for (size_t take = 0; take < rule->count; take++)
        if (rule->digits[take] & SG_LEAVE_TWO)
            ((uint64_t *)fast->takes.data)[fast->take_count++] = rule->takes[take];
    /* What was made for a shorter list of takes may lack some. */
    fast->rule_count = rule->count;
    fast->blocks[0].filled = fast->blocks[1].filled = false;
    fast->mask.due = 0;
    slice->steps -= 2 * (int64_t)rule->count;
    return SG_DONE;
}

static sg_status update_mirror(sg_sequence *sequence, sg_slice *slice)
{
    sg_fast *fast = sequence->fast.data;
    uint64_t stop = sequence->count + 2 * (uint64_t)SG_BLOCK;
    if (stop / 2 >= fast->mirror_size) {
        size_t size = (size_t)sg_min(stop / 2 + stop / 8, sequence->count);
        SG_TRY(
            sg_reserve(&sequence->memory, &fast->mirror, (uint64_t)size * sizeof(uint16_t), slice));
        fast->mirror_size = size;
        fast->mirrored = 0;
    }
    const uint16_t *values = sequence->values.data;
    uint16_t *mirror = fast->mirror.data;
    size_t last = fast->mirror_size - 1,
           end = (size_t)sg_afford(fast->mirrored, last + 1, 1, slice);
    for (size_t heap = fast->mirrored; heap < end; heap++)
        mirror[last - heap] = values[heap];
    fast->mirrored = end;
    return end <= last ? SG_MORE : SG_DONE;
}

static sg_status catch_up(sg_sequence *sequence, const sg_heap_rule *rule, sg_slice *slice)
{
    sg_fast *fast = sequence->fast.data;
    SG_TRY(list_takes(sequence, rule, slice));
    SG_TRY(sg_sequence_widen(sequence, sizeof(uint16_t), slice));
    SG_TRY(sg_make_room(&sequence->memory, &sequence->values,
                        (sequence->count + SG_BLOCK) * sizeof(uint16_t), slice));
    SG_TRY(sg_mask_update(&fast->mask, &sequence->memory, fast->takes.data, fast->take_count,
                          sequence->values.data, sequence->count, sequence->span, slice));
    return update_mirror(sequence, slice);
}

/* ---- Planning a block ---- */

typedef struct {
    sg_method method;
    uint64_t cost;      /* the steps of filling one heap */
    uint64_t in_planes; /* those of them that go to the planes */
} plan;

static plan cheapest(const sg_round *round, uint64_t count, uint32_t span, const sg_slice *slice)
{
    const sg_fast *fast = round->fast;
    uint64_t splits = count / 2, windows = sg_min(span / 1024 + 1, 4), takes = fast->take_count;
    plan best = {SG_ALL_PARTS,
                 takes * (sg_min(splits, 2048) + windows * splits / round->loops->marks_a_step) +
                     span / 16 + 1,
                 0};
    if (!fast->mask.colours.bits || count < 8 * (uint64_t)SG_BLOCK)
        return best;
    /* With a mask, each code needs its witnesses, and each new rare heap a search of every split.
     */
    uint64_t rare = fast->mask.rare_count, others = span + takes * (rare / 32 + 2);
    if (takes * rare / 2 + others < best.cost)
        best = (plan){SG_RARE_ROWS, takes * rare / 2 + others, 0};
    uint64_t each = sg_planes_cost(round, slice);
    if (each <= rare && takes * each + others <= sg_min(best.cost, SG_MOST_AT_ONCE / SG_BLOCK))
        best = (plan){SG_RARE_PLANES, takes * each + others, takes * each};
    return best;
}

typedef struct {
    sg_round shared;
    sg_block *finishing, *filling; /* either may be NULL */
    uint64_t first, stop;          /* the heaps to finish */
    size_t witness_jobs;
    unsigned threads;
    sg_finished finished;
    int64_t steps[2 * SG_MOST_JOBS];
} round_work;

/* Gets a block ready to be filled, unless even its fewest heaps are too much to do at once. */
static sg_status prepare(sg_sequence *sequence, round_work *work, sg_block *block, uint64_t first,
                         sg_slice *slice)
{
    plan chosen = cheapest(&work->shared, sequence->count, sequence->span, slice);
    /* A whole block then takes whole cache lines of the planes. */
    block->heaps = (size_t)sg_min(SG_MOST_AT_ONCE / chosen.cost / SG_GROUP * SG_GROUP,
                                  SG_BLOCK - first % SG_BLOCK);
    if (!block->heaps)
        return SG_DONE;
    work->threads = sg_paying_threads((int64_t)(chosen.cost * block->heaps), slice->threads);
    /* The planes get only their share of the threads, so that they stay in few caches. */
    block->jobs = (size_t)(work->threads * chosen.in_planes / chosen.cost + 1);
    block->method = chosen.method;
    block->colours = work->shared.fast->mask.colours;
    block->first = first;
    block->known = sequence->count;
    block->span = sequence->span;
    block->summarised = false;
    SG_TRY(chosen.method == SG_RARE_PLANES
               ? sg_planes_prepare(&work->shared, block, &sequence->memory, slice)
               : sg_value_rows_prepare(block, &sequence->memory, slice));
    if (chosen.method != SG_ALL_PARTS) {
        SG_TRY(sg_witnesses_prepare(&work->shared, block, &sequence->memory, slice));
        work->witness_jobs = (size_t)sg_min(block->witnessed / 8 + 1, SG_MOST_JOBS);
    }
    work->filling = block;
    return SG_DONE;
}

/* ---- A round ---- */

static void finish(round_work *work)
{
    work->finished = sg_finish(&work->shared, work->finishing, work->first, work->stop);
    sg_mask_follow(&work->shared.fast->mask, work->shared.values, work->finished.count);
    if (work->witness_jobs)
        sg_witnesses_follow(&work->shared, work->filling->colours, work->finished.count);
}

/* The long jobs are at the two ends, where the threads start, and the short ones even them out. */
static void do_job(void *context, unsigned index)
{
    round_work *work = context;
    sg_block *block = work->filling;
    if (!index) {
        if (work->finishing)
            finish(work);
        return;
    }
    size_t job = block->jobs + work->witness_jobs - index;
    if (job >= block->jobs)
        work->steps[job] = sg_witnesses_fill(&work->shared, block, index - 1, work->witness_jobs);
    else if (block->method == SG_RARE_PLANES)
        work->steps[job] = sg_planes_fill(&work->shared, block, job);
    else
        work->steps[job] = sg_value_rows_fill(&work->shared, block, job);
}

static void run(sg_sequence *sequence, round_work *work, sg_team *team, sg_slice *slice)
{
    size_t jobs = work->filling ? work->filling->jobs + work->witness_jobs : 0;
    sg_team_share(team, do_job, work, (unsigned)jobs + 1, work->threads);
    for (size_t job = 0; job < jobs; job++)
        slice->steps -= work->steps[job];
    slice->steps -= work->finished.steps + 100;
    if (work->filling)
        work->filling->filled = true;
    if (work->filling && work->filling->method == SG_RARE_PLANES)
        work->shared.fast->planes.recent.marked = work->filling->known;
    if (work->finishing)
        sequence->count = work->finished.count;
    if (work->finished.bits >= sequence->span)
        sequence->span = (uint32_t)2 << sg_top_bit(work->finished.bits);
}

typedef struct {
    sg_sequence *sequence;
    const sg_heap_rule *rule;
    uint64_t count;
    sg_slice *slice;
} solve_call;

static uint64_t end_of(const sg_block *block) { return block->first + block->heaps; }

static sg_status solve_round(void *context, sg_team *team)
{
    const solve_call *call = context;
    sg_sequence *sequence = call->sequence;
    sg_slice *slice = call->slice;
    sg_fast *fast = sequence->fast.data;
    SG_TRY(catch_up(sequence, call->rule, slice));
    while (fast->blocks[fast->current].filled &&
           end_of(fast->blocks + fast->current) <= sequence->count) {
        fast->blocks[fast->current].filled = false;
        fast->current ^= 1;
    }
    sg_block *current = fast->blocks + fast->current, *next = fast->blocks + (fast->current ^ 1);
    round_work work = {
        .shared = {call->rule, sg_loops_of(slice->kernel), fast, sequence->values.data},
        .finishing = current->filled ? current : NULL,
        .first = sequence->count,
        .stop = sg_min(end_of(current), call->count)};
    if (!current->filled)
        SG_TRY(prepare(sequence, &work, current, sequence->count / SG_GROUP * SG_GROUP, slice));
    else if (!next->filled && end_of(current) < call->count)
        SG_TRY(prepare(sequence, &work, next, end_of(current), slice));
    run(sequence, &work, team, slice);
    if (work.finished.stuck || (!work.finishing && !work.filling))
        SG_TRY(sg_plain_solve(sequence, call->rule, slice));
    return sequence->count < call->count && sequence->span <= SG_FAST_SPAN ? SG_MORE : SG_DONE;
}

sg_status sg_fast_solve(sg_sequence *sequence, const sg_heap_rule *rule, uint64_t count,
                        sg_slice *slice)
{
    SG_TRY(sg_reserve_zeros(&sequence->memory, &sequence->fast, sizeof(sg_fast), slice));
    solve_call call = {sequence, rule, count, slice};
    return sg_team_repeat(solve_round, &call, slice);
}

void sg_fast_release(sg_sequence *sequence)
{
    sg_fast *fast = sequence->fast.data;
    sg_memory *memory = &sequence->memory;
    if (!fast)
        return;
    sg_mask_release(&fast->mask, memory);
    sg_planes_release(&fast->planes, memory);
    sg_witnesses_release(&fast->witnesses, memory);
    sg_release(memory, &fast->takes);
    sg_release(memory, &fast->mirror);
    sg_release(memory, &fast->stamps);
    for (size_t i = 0; i < 2; i++) {
        sg_release(memory, &fast->blocks[i].marks);
        sg_release(memory, &fast->blocks[i].covered);
    }
    sg_release(memory, &sequence->fast);
}
