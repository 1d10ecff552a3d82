/* The genus of a sum of forms, and whether it is tame, by a memoised search. */
#include "lists.h"
#include "misere.h"

#include "../base/bits.h"

#include <string.h>

/* A record has these words, and then its misère values. That of a wild position goes on with what
   its tame moves reach: 2v for each value v, and 2v + 1 for each misère value. */
enum { VALUE, TAME, LENGTH, MISERE };

/* A position on the path. The records of its moves lie in `moves` from `first` on. */
typedef struct {
    uint32_t position, part,
        word; /* the next move is that of this part, at this word of its form */
    size_t first;
} frame;

struct sg_genera {
    sg_memory memory;
    sg_lists positions; /* forms, descending; the note is the record, once it is solved */
    sg_lists records;   /* the note is the last position that had it among its moves */
    sg_buffer alone;    /* uint32_t: the record of each form by itself, or 0 */
    sg_buffer path, seen;
    sg_stack moves, scratch;
    size_t depth;
    /* Of the call in progress: */
    sg_forms forms;
    sg_slice *slice;
};

sg_genera *sg_genera_new(const sg_allocator *allocator)
{
    return sg_solver_new(sizeof(sg_genera), allocator);
}

void sg_genera_free(sg_genera *genera)
{
    if (!genera)
        return;
    sg_lists_release(&genera->positions, &genera->memory);
    sg_lists_release(&genera->records, &genera->memory);
    sg_release(&genera->memory, &genera->alone);
    sg_release(&genera->memory, &genera->path);
    sg_release(&genera->memory, &genera->seen);
    sg_release(&genera->memory, &genera->moves.words);
    sg_release(&genera->memory, &genera->scratch.words);
    sg_solver_free(&genera->memory);
}

uint64_t sg_genera_count(const sg_genera *genera) { return genera->positions.names.count; }

static sg_status put(sg_genera *genera, uint32_t word)
{
    return sg_push(&genera->scratch, &genera->memory, word, genera->slice);
}

static sg_status find(sg_genera *genera, sg_lists *lists, uint32_t *name)
{
    return sg_lists_find(lists, &genera->memory, genera->scratch.words.data, genera->scratch.count,
                         name, genera->slice);
}

/* ---- A record from those of the moves ---- */

/* The distinct records of a position's moves, and scratch for a set of numbers below `room`. */
typedef struct {
    const sg_lists *records;
    const uint32_t *names;
    size_t count, room;
    uint8_t *seen;
} options;

static const uint32_t *option(options moves, size_t index)
{
    return sg_items(moves.records, moves.names[index]);
}

/* Column 0 is the value, and column k + 1 the misère value beside k nim heaps of 2. */
static uint32_t entry(const uint32_t *record, uint32_t column)
{
    uint32_t length = record[LENGTH];
    if (column > length)
        column = length - (column - length) % 2;
    return column ? record[MISERE + column - 1] : record[VALUE];
}

/* The mex of a column of the moves, or of the tame ones; and of the pair `also`, unless it is null.
 */
static uint32_t mex(options moves, uint32_t column, bool only_tame, const uint32_t *also)
{
    memset(moves.seen, 0, moves.room);
    for (size_t i = 0; i < moves.count; i++)
        if (option(moves, i)[TAME] || !only_tame)
            moves.seen[entry(option(moves, i), column)] = 1;
    if (also)
        moves.seen[*also] = moves.seen[*also ^ 1] = 1;
    return (uint32_t)((uint8_t *)memchr(moves.seen, 0, moves.room) - moves.seen);
}

static bool reverts(options moves, size_t index, uint32_t wanted)
{
    const uint32_t *record = option(moves, index);
    for (size_t at = MISERE + record[LENGTH]; at < sg_length(moves.records, moves.names[index]);
         at++)
        if (record[at] == wanted)
            return true;
    return false;
}

/* Its genus is one of Nim's, its tame moves alone would give it that, and the others revert. */
static bool is_tame(options moves, uint32_t value, uint32_t misere)
{
    bool tame = value == misere || value + misere == 1;
    for (size_t i = 0; tame && i < moves.count; i++)
        tame = option(moves, i)[TAME] ||
               (reverts(moves, i, 2 * value) && reverts(moves, i, 2 * misere + 1));
    return tame && mex(moves, 0, true, NULL) == value &&
           (!moves.count || mex(moves, 1, true, NULL) == misere);
}

/* Beside one more heap of 2, the moves include taking it, or leaving 1 of it. */
static sg_status put_misere_values(sg_genera *genera, options moves, uint32_t longest)
{
    SG_TRY(put(genera, moves.count ? mex(moves, 1, false, NULL) : 1));
    for (uint32_t length = 1;; length++) {
        uint32_t *values = sg_stack_at(&genera->scratch, MISERE);
        uint32_t next = mex(moves, length + 1, false, &values[length - 1]);
        genera->slice->steps -= 3 * (int64_t)moves.count;
        if (length >= longest && next == values[length - 2]) {
            while (length > 2 && values[length - 1] == values[length - 3])
                length--;
            genera->scratch.count = MISERE + (size_t)length;
            *sg_stack_at(&genera->scratch, LENGTH) = length;
            return SG_DONE;
        }
        SG_TRY(put(genera, next));
    }
}

static sg_status put_reached(sg_genera *genera, options moves)
{
    memset(moves.seen, 0, 2 * moves.room);
    for (size_t i = 0; i < moves.count; i++)
        for (uint32_t column = 0; column < 2 && option(moves, i)[TAME]; column++)
            moves.seen[2 * (size_t)entry(option(moves, i), column) + column] = 1;
    for (uint32_t reached = 0; reached < 2 * moves.room; reached++)
        if (moves.seen[reached])
            SG_TRY(put(genera, reached));
    return SG_DONE;
}

static sg_status put_record(sg_genera *genera, const frame *top)
{
    options moves = {.records = &genera->records};
    uint32_t longest = 2, largest = 0;
    if (genera->moves.count > top->first) {
        moves.names = sg_stack_at(&genera->moves, top->first);
        moves.count = genera->moves.count - top->first;
    }
    for (size_t i = 0; i < moves.count; i++) {
        longest = (uint32_t)sg_max(longest, option(moves, i)[LENGTH]);
        for (uint32_t column = 0; column <= option(moves, i)[LENGTH]; column++)
            largest = (uint32_t)sg_max(largest, entry(option(moves, i), column));
    }
    moves.room = (size_t)largest + 8; /* a mex is at most 3 above them, and its twin 4 */
    SG_TRY(sg_make_room(&genera->memory, &genera->seen, 2 * (uint64_t)moves.room, genera->slice));
    moves.seen = genera->seen.data;
    genera->scratch.count = 0;
    while (genera->scratch.count < MISERE)
        SG_TRY(put(genera, 0));
    SG_TRY(put_misere_values(genera, moves, longest));
    uint32_t *record = genera->scratch.words.data;
    record[VALUE] = mex(moves, 0, false, NULL);
    record[TAME] = is_tame(moves, record[VALUE], record[MISERE]);
    return record[TAME] ? SG_DONE : put_reached(genera, moves);
}

/* A sum of tame heaps plays as in Nim: like a heap of 0 or 1 if each does, and else as in normal
   play. */
static sg_status put_tame_record(sg_genera *genera, uint32_t value, bool fickle)
{
    uint32_t record[] = {value, true, 2 + fickle, value ^ fickle, value ^ 2, value};
    genera->scratch.count = 0;
    for (uint32_t i = 0; i < MISERE + record[LENGTH]; i++)
        SG_TRY(put(genera, record[i]));
    return SG_DONE;
}

/* ---- The search ---- */

static frame *top_of(const sg_genera *genera)
{
    return (frame *)genera->path.data + genera->depth - 1;
}

static sg_status enter(sg_genera *genera, uint32_t position)
{
    uint64_t bytes = ((uint64_t)genera->depth + 1) * sizeof(frame);
    SG_TRY(sg_make_room(&genera->memory, &genera->path, bytes, genera->slice));
    genera->depth++;
    *top_of(genera) = (frame){position, 0, 0, genera->moves.count};
    return SG_DONE;
}

/* Gives the last position on the path the record in `scratch`. */
static sg_status leave(sg_genera *genera)
{
    uint32_t record = 0, position = top_of(genera)->position;
    SG_TRY(find(genera, &genera->records, &record));
    *sg_note(&genera->positions, position) = record;
    if (sg_length(&genera->positions, position) == 1)
        ((uint32_t *)genera->alone.data)[*sg_items(&genera->positions, position)] = record;
    genera->moves.count = top_of(genera)->first;
    genera->depth--;
    return SG_DONE;
}

/* Finds the position in which `move` replaces one of the parts. */
static sg_status find_move(sg_genera *genera, const frame *top, const uint32_t *move,
                           uint32_t *name)
{
    const uint32_t *parts = sg_items(&genera->positions, top->position);
    size_t length = sg_length(&genera->positions, top->position), count = 0, kept = 0;
    SG_TRY(sg_make_room(&genera->memory, &genera->scratch.words, (length + *move) * sizeof *move,
                        genera->slice));
    uint32_t *out = genera->scratch.words.data;
    for (size_t added = 1; added <= (size_t)*move + 1; added++) {
        uint32_t form = added <= *move ? move[added] : 0;
        for (; kept < length && parts[kept] >= form; kept++)
            if (kept != top->part)
                out[count++] = parts[kept];
        if (form)
            out[count++] = form;
    }
    /* Two nim heaps of 1 cancel in any sum. */
    genera->scratch.count = count > 1 && out[count - 2] == 1 ? count - 2 : count;
    return find(genera, &genera->positions, name);
}

/* Enters a heap of the last position that is not solved by itself, or leaves if all are tame. */
static sg_status try_as_nim(sg_genera *genera, bool *stepped)
{
    uint32_t position = top_of(genera)->position, value = 0;
    bool fickle = true;
    *stepped = true;
    for (uint32_t i = 0; i < sg_length(&genera->positions, position); i++) {
        uint32_t form = sg_items(&genera->positions, position)[i], name = 0;
        uint32_t alone = ((uint32_t *)genera->alone.data)[form];
        if (!alone) {
            SG_TRY(
                sg_lists_find(&genera->positions, &genera->memory, &form, 1, &name, genera->slice));
            return enter(genera, name);
        }
        const uint32_t *record = sg_items(&genera->records, alone);
        if (!record[TAME]) {
            *stepped = false;
            return SG_DONE;
        }
        value ^= record[VALUE];
        fickle &= record[VALUE] != record[MISERE];
    }
    SG_TRY(put_tame_record(genera, value, fickle));
    return leave(genera);
}

/* Takes in one move of the last position, or enters it; or leaves, once there are no more. */
static sg_status step(sg_genera *genera)
{
    frame *top = top_of(genera);
    uint32_t length = sg_length(&genera->positions, top->position), name = 0;
    bool stepped = false;
    if (length > 1 && !top->part && !top->word)
        SG_TRY(try_as_nim(genera, &stepped));
    if (stepped)
        return SG_DONE;
    if (top->part == length) {
        SG_TRY(put_record(genera, top));
        return leave(genera);
    }
    const uint32_t *part = sg_items(&genera->positions, top->position) + top->part;
    uint32_t at = genera->forms.starts[*part] + top->word;
    if (at == genera->forms.starts[*part + 1] || (top->part && part[-1] == *part)) {
        top->part++;
        top->word = 0;
        return SG_DONE;
    }
    SG_TRY(find_move(genera, top, genera->forms.words + at, &name));
    uint32_t record = *sg_note(&genera->positions, name);
    if (record == SG_NO_NOTE)
        return enter(genera, name);
    if (*sg_note(&genera->records, record) != top->position)
        SG_TRY(sg_push(&genera->moves, &genera->memory, record, genera->slice));
    *sg_note(&genera->records, record) = top->position;
    top->word += 1 + genera->forms.words[at];
    return SG_DONE;
}

static void abandon_path(sg_genera *genera)
{
    while (genera->moves.count)
        *sg_note(&genera->records, *sg_stack_at(&genera->moves, --genera->moves.count)) =
            SG_NO_NOTE;
    genera->depth = 0;
}

sg_status sg_genera_solve(sg_genera *genera, sg_forms forms, const uint32_t *parts, uint32_t count,
                          sg_genus *genus, sg_slice *slice)
{
    uint32_t root = 0;
    genera->forms = forms;
    genera->slice = slice;
    SG_TRY(sg_reserve_zeros(&genera->memory, &genera->alone, (uint64_t)forms.count * sizeof root,
                            slice));
    SG_TRY(sg_lists_find(&genera->positions, &genera->memory, parts, count, &root, slice));
    if (genera->depth && ((frame *)genera->path.data)->position != root)
        abandon_path(genera);
    if (!genera->depth && *sg_note(&genera->positions, root) == SG_NO_NOTE)
        SG_TRY(enter(genera, root));
    while (genera->depth) {
        SG_TRY(step(genera));
        slice->steps -= 10;
        if (slice->steps <= 0 && genera->depth)
            return SG_MORE;
    }
    const uint32_t *record = sg_items(&genera->records, *sg_note(&genera->positions, root));
    *genus = (sg_genus){record[VALUE], record[LENGTH], record + MISERE, record[TAME]};
    return SG_DONE;
}
