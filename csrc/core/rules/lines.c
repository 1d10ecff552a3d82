/* A line of moves keeps the summary of the window that was last asked for, and moves its ends.

   The record is only a cache: any window may be asked for at any time, even by a position that
   this one is waiting for. All progress is in the record, so an interrupted call is just repeated.
 */
#include "solver.h"

enum { SHORTEST_SLIDING = 32 };

typedef struct {
    const run *moves;
    int64_t low, high; /* the window that is wanted */
    line_record *line;
    uint32_t *tallies;
} window;

/* Passes over the places from `from` to just short of `to`, and says where it came to. */
static sg_status cover(sg_rules *s, const window *w, int64_t *from, int64_t to, int64_t by,
                       bool removing, sg_slice *slice)
{
    /* An end that moves down lies just above the place that it passes. */
    int64_t shift = w->low + (by < 0);
    pass p = {*from - shift,          to - shift, by,      w->line->summary,
              w->line->best - w->low, w->tallies, removing};
    sg_status status = sg_rules_pass(s, w->moves, &p, slice);
    *from = p.t + shift;
    w->line->best = p.best + w->low;
    return status;
}

static void start_again(const sg_rules *s, const window *w, sg_slice *slice)
{
    w->line->low = w->line->high = w->line->best = w->low;
    clear_summary(s, w->line->summary);
    if (w->tallies)
        memset(w->tallies, 0, (s->words - 1) * 64 * sizeof *w->tallies);
    slice->steps -= (int64_t)s->words * (w->tallies ? 8 : 1);
}

/* Whether the summary is still right, or can be made so, with only the places in the window. */
static bool keeps_best(const sg_rules *s, const window *w)
{
    line_record *line = w->line;
    if (line->best >= w->low && line->best < w->high)
        return true;
    if (s->kind != SG_CELL_WINS || (line->summary[0] == WINNING_MOVE && line->best >= w->high))
        return false;
    line->summary[0] = SOME_MOVE;
    return true;
}

/* Cuts the record down to its part within the window. */
static sg_status trim(sg_rules *s, window *w, sg_store *lines, size_t record, sg_slice *slice)
{
    line_record *line = w->line;
    int64_t low = line->low > w->low ? line->low : w->low;
    int64_t high = line->high < w->high ? line->high : w->high;
    int64_t kept = high - low, cut = line->high - line->low - kept;
    if (kept > 0 && !cut)
        return SG_DONE;
    if (kept > 0 && s->kind != SG_CELL_VALUE && keeps_best(s, w)) {
        line->low = low;
        line->high = high;
        return SG_DONE;
    }
    if (kept > 0 && s->kind == SG_CELL_VALUE && cut < kept && w->tallies) {
        SG_TRY(cover(s, w, &line->low, low, 1, true, slice));
        return cover(s, w, &line->high, high, -1, true, slice);
    }
    if (s->kind == SG_CELL_VALUE && !w->tallies && kept >= SHORTEST_SLIDING && cut < kept / 8) {
        /* The window slides, so from now on these lines count their values. */
        sg_rows tallies = {.bytes = (s->words - 1) * 64 * sizeof(uint32_t)};
        SG_TRY(sg_rows_extend(&tallies, &s->memory, record + 1, slice));
        lines->tallies = tallies;
        sg_store_clear(lines);
        w->tallies = sg_row(&tallies, record);
    }
    start_again(s, w, slice);
    return SG_DONE;
}

sg_status sg_rules_line(sg_rules *s, const run *moves, int64_t count, sg_store *lines,
                        sg_slice *slice)
{
    int64_t key[SG_RULE_PILES] = {0};
    size_t record = 0;
    window w = {.moves = moves, .low = sg_line_through(lines, moves->first, s->least, key)};
    if (!sg_add(w.low, count, &w.high))
        return moves_unknown(s);
    SG_TRY(sg_store_find(lines, &s->memory, key, &record, slice));
    if (lines->tallies.bytes) {
        SG_TRY(sg_rows_extend(&lines->tallies, &s->memory, record + 1, slice));
        w.tallies = sg_row(&lines->tallies, record);
    }
    line_record *line = w.line = sg_record(lines, record);
    bool won =
        s->eager && line->summary[0] == WINNING_MOVE && line->best >= w.low && line->best < w.high;
    if (!won) {
        SG_TRY(trim(s, &w, lines, record, slice));
        if (line->high < w.high)
            SG_TRY(cover(s, &w, &line->high, w.high, 1, false, slice));
        if (line->low > w.low)
            SG_TRY(cover(s, &w, &line->low, w.low, -1, false, slice));
    }
    merge_summary(s, summary_at(s, s->top), line->summary);
    slice->steps -= 20 + (int64_t)s->words;
    return SG_DONE;
}
