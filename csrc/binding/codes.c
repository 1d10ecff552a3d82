/* Binds take-and-break codes, all-but subtraction games, and the search for their periods. */
#include "codes.h"

#include "../core/base/period.h"
#include "../core/heaps/remains.h"
#include "../core/search/search.h"
#include "../core/tables/tables.h"

SOLVER_CAPSULE(splits)

enum { MOST_HEAPS = 1 << 30 };

/* It borrows from the bytes object in `(ways, columns, repeating, misere)`. */
static int to_code(PyObject *object, void *code)
{
    PyObject *ways = NULL;
    sg_code *out = code;
    int misere = 0;
    if (!is_tuple(object) ||
        !PyArg_ParseTuple(object, "SO&O&p", &ways, to_size, &out->columns, to_size, &out->repeating,
                          &misere) ||
        !require(out->columns > 2, "a column for two heaps"))
        return 0;
    out->ways = (const uint8_t *)PyBytes_AsString(ways);
    out->rows = (size_t)PyBytes_Size(ways) / out->columns;
    out->misere = misere;
    return require(out->repeating < out->rows && !out->ways[0] && !out->ways[1],
                   "a digit for taking 0, which only splits");
}

int to_moves(PyObject *object, void *moves)
{
    sg_moves *out = moves;
    *out = (sg_moves){0};
    PyObject *second = is_tuple(object) ? PyTuple_GetItem(object, 1) : NULL;
    if (!second)
        return 0;
    return PyBytes_Check(second) ? to_heap_rule(object, &out->digits) : to_code(object, &out->code);
}

static bool has_room(const sg_splits *splits, Py_buffer values, size_t count)
{
    return require(count <= MOST_HEAPS &&
                       sg_max(count, sg_splits_count(splits)) <= word_count(values),
                   "room for the values, which are at most 2**30");
}

static PyObject *splits_new(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    return wrap_splits(sg_splits_new(NULL));
}

static PyObject *splits_count(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sg_splits *splits = NULL;
    if (!to_splits(capsule, (void *)&splits))
        return NULL;
    return PyLong_FromUnsignedLong(sg_splits_count(splits));
}

static PyObject *splits_advance(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_splits *splits = NULL;
    sg_code code;
    Py_buffer values;
    size_t count = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&w*O&O&O&", to_splits, &splits, to_code, &code, &values,
                          to_size, &count, to_size, &cursor, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (has_room(splits, values, count))
        WITHOUT_GIL(status = sg_splits_advance(splits, &code, values.buf, (uint32_t)count, &slice));
    PyBuffer_Release(&values);
    return report(status, sg_splits_count(splits));
}

static PyObject *all_but_advance(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_splits *splits = NULL;
    sg_heap_rule barred;
    Py_buffer values;
    size_t count = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&w*O&O&O&", to_splits, &splits, to_heap_rule, &barred, &values,
                          to_size, &count, to_size, &cursor, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (has_room(splits, values, count))
        WITHOUT_GIL(status = sg_all_but_advance(splits, barred.takes, barred.count, barred.misere,
                                                values.buf, (uint32_t)count, &slice));
    PyBuffer_Release(&values);
    return report(status, sg_splits_count(splits));
}

static PyObject *splits_save(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_splits *splits = NULL;
    sg_code code;
    Py_buffer out;
    if (!PyArg_ParseTuple(args, "O&O&w*", to_splits, &splits, to_code, &code, &out))
        return NULL;
    uint64_t length = sg_splits_save(splits, &code, NULL);
    if ((uint64_t)out.len / sizeof length >= length)
        sg_splits_save(splits, &code, out.buf);
    PyBuffer_Release(&out);
    return PyLong_FromUnsignedLongLong(length);
}

static PyObject *report_restored(sg_status status, const sg_splits *splits)
{
    if (status == SG_STOPPED && !PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, "the saved work is malformed: it does not fit the game");
    return report(status, sg_splits_count(splits));
}

static PyObject *splits_restore(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_splits *splits = NULL;
    sg_code code;
    Py_buffer values, saved;
    size_t count = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&y*O&y*O&O&", to_splits, &splits, to_code, &code, &values,
                          to_size, &count, &saved, to_size, &cursor, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (has_room(splits, values, count))
        WITHOUT_GIL(status =
                        sg_splits_restore(splits, &code, values.buf, (uint32_t)count, saved.buf,
                                          (size_t)saved.len / sizeof(uint64_t), &slice));
    PyBuffer_Release(&values);
    PyBuffer_Release(&saved);
    return report_restored(status, splits);
}

static PyObject *all_but_restore(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_splits *splits = NULL;
    Py_buffer values;
    size_t count = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&y*O&O&O&", to_splits, &splits, &values, to_size, &count, to_size,
                          &cursor, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (has_room(splits, values, count))
        WITHOUT_GIL(status = sg_all_but_restore(splits, values.buf, (uint32_t)count, &slice));
    PyBuffer_Release(&values);
    return report_restored(status, splits);
}

/* The walk lives in a bytearray, so that Python owns it. Once there is a move, the cursor is its
   parts, as 64-bit words; after the last, None. */
static PyObject *code_next_worth(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_solved_code solved;
    Py_buffer values;
    size_t heap = 0, value = 0, cursor = 0;
    PyObject *bytes = NULL;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&y*O&O&YO&O&", to_splits, &solved.splits, to_code, &solved.code,
                          &values, to_size, &heap, to_size, &value, &bytes, to_size, &cursor,
                          to_slice, &slice))
        return NULL;
    solved.values = values.buf;
    sg_walk *walk = (void *)PyByteArray_AsString(bytes);
    sg_status status = SG_STOPPED;
    if (has_room(solved.splits, values, 0) &&
        require(heap < sg_splits_count(solved.splits) && value <= UINT32_MAX &&
                    PyByteArray_Size(bytes) == sizeof *walk,
                "a solved heap, and WALK_BYTES for its walk"))
        WITHOUT_GIL(status = sg_code_next_worth(&solved, heap, (uint32_t)value, walk, &slice));
    PyBuffer_Release(&values);
    if (status != SG_DONE)
        return report(status, 0);
    return Py_BuildValue("iy#", status, walk->finished ? NULL : walk->parts,
                         (Py_ssize_t)(walk->count * sizeof *walk->parts));
}

static PyObject *code_choices(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_solved_code solved;
    Py_buffer values, out;
    sg_window heaps;
    size_t slots = 0, parts = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&y*O&O&O&w*O&O&", to_splits, &solved.splits, to_code,
                          &solved.code, &values, to_window, &heaps, to_size, &slots, to_size,
                          &parts, &out, to_size, &cursor, to_slice, &slice))
        return NULL;
    solved.values = values.buf;
    sg_status status = SG_STOPPED;
    if (has_room(solved.splits, values, 0) &&
        require(window_below(heaps, sg_splits_count(solved.splits)) && slots > SG_TO_VALUE &&
                    parts && heaps.count <= word_count(out) / slots / parts,
                "solved heaps and room for their choices"))
        WITHOUT_GIL(status =
                        sg_code_choices(&solved, heaps, slots, parts, out.buf, &cursor, &slice));
    PyBuffer_Release(&values);
    PyBuffer_Release(&out);
    return report(status, cursor);
}

static PyObject *sumset(PyObject *Py_UNUSED(module), PyObject *args)
{
    Py_buffer from, sizes, values, to;
    size_t words = 0, row = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "y*O&y*y*w*O&O&", &from, to_size, &words, &sizes, &values, &to,
                          to_size, &row, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (require(words && !(words & (words - 1)) && from.len == to.len && sizes.len == values.len &&
                    are_below(values.buf, word_count(values), 64 * (uint64_t)words),
                "sets of one shape, with room for each value")) {
        size_t rows = (size_t)from.len / sizeof(uint64_t) >> sg_top_bit(words);
        sg_sumset job = {from.buf, to.buf, rows, words, sizes.buf, values.buf, word_count(sizes)};
        WITHOUT_GIL(status = sg_sumset_advance(&job, &row, &slice));
    }
    PyBuffer_Release(&from);
    PyBuffer_Release(&sizes);
    PyBuffer_Release(&values);
    PyBuffer_Release(&to);
    return report(status, row);
}

/* Finds the least shift at which the last `window` of some 32-bit terms recur. */
static PyObject *find_repeat(PyObject *Py_UNUSED(module), PyObject *args)
{
    Py_buffer terms;
    sg_theorem theorem = {0};
    PyObject *bytes = NULL;
    size_t cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "y*O&YO&O&", &terms, to_u64, &theorem.reach, &bytes, to_size,
                          &cursor, to_slice, &slice))
        return NULL;
    sg_terms all = {terms.buf, sizeof(uint32_t), 0, word_count(terms), false};
    sg_proof *proof = proof_in(bytes);
    sg_status status = SG_STOPPED;
    if (proof && require(theorem.reach, "a window"))
        WITHOUT_GIL(status = sg_prove(all, theorem, proof, &slice));
    PyBuffer_Release(&terms);
    return report(status, cursor);
}

static PyMethodDef methods[] = {
    {"splits_new", splits_new, METH_NOARGS, NULL},
    {"splits_count", splits_count, METH_O, NULL},
    {"splits_advance", splits_advance, METH_VARARGS, NULL},
    {"all_but_advance", all_but_advance, METH_VARARGS, NULL},
    {"code_next_worth", code_next_worth, METH_VARARGS, NULL},
    {"code_choices", code_choices, METH_VARARGS, NULL},
    {"splits_save", splits_save, METH_VARARGS, NULL},
    {"splits_restore", splits_restore, METH_VARARGS, NULL},
    {"all_but_restore", all_but_restore, METH_VARARGS, NULL},
    {"sumset", sumset, METH_VARARGS, NULL},
    {"find_repeat", find_repeat, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static const constant constants[] = {
    CONSTANT(EQUAL),
    CONSTANT(DISTINCT),
    CONSTANT(MIXED),
    CONSTANT(MOST_PARTS),
    CONSTANT(MOST_PILES),
    {"WALK_BYTES", (long)sizeof(sg_walk)},
    {NULL, 0},
};

const binding codes_binding = {methods, constants};
