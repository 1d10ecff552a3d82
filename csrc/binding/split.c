/* Binds the split game's closed forms and recurrences. */
#include "binding.h"

#include "../core/split/split.h"

SOLVER_CAPSULE(split)

int to_split_rule(PyObject *object, void *rule)
{
    uint64_t min_part = 0;
    int unequal = 0, misere = 0;
    if (!is_tuple(object) ||
        !PyArg_ParseTuple(object, "O&pp", to_u64, &min_part, &unequal, &misere))
        return 0;
    *(sg_split_rule *)rule = (sg_split_rule){min_part, unequal, misere};
    return require(min_part >= 1 && min_part <= (uint64_t)1 << 40, "a min_part from 1 to 2**40");
}

/* A pile past 64 bits raises OverflowError. */
static bool two_piles(PyObject *position, uint64_t piles[2])
{
    return require(PyTuple_Check(position) && PyTuple_Size(position) == 2, "two piles") &&
           to_u64(PyTuple_GetItem(position, 0), &piles[0]) &&
           to_u64(PyTuple_GetItem(position, 1), &piles[1]) &&
           require(piles[0] && piles[1], "piles of 1 or more");
}

static PyObject *standard_wins(PyObject *Py_UNUSED(module), PyObject *position)
{
    uint64_t piles[2];
    if (!two_piles(position, piles))
        return NULL;
    return PyBool_FromLong(sg_standard_wins(piles[0], piles[1]));
}

static PyObject *standard_value(PyObject *Py_UNUSED(module), PyObject *position)
{
    uint64_t piles[2];
    if (!two_piles(position, piles))
        return NULL;
    return PyLong_FromUnsignedLong(sg_standard_value(piles[0], piles[1]));
}

static PyObject *standard_remoteness(PyObject *Py_UNUSED(module), PyObject *position)
{
    uint64_t piles[2];
    if (!two_piles(position, piles))
        return NULL;
    return PyLong_FromUnsignedLong(sg_standard_remoteness(piles[0], piles[1]));
}

static PyObject *standard_move(PyObject *Py_UNUSED(module), PyObject *position)
{
    uint64_t piles[2], parts[2];
    if (!two_piles(position, piles))
        return NULL;
    if (!sg_standard_move(piles[0], piles[1], parts))
        return Py_NewRef(Py_None);
    return Py_BuildValue("KK", (unsigned long long)parts[0], (unsigned long long)parts[1]);
}

static PyObject *split_new(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_split_rule rule;
    int kind = 0;
    if (!PyArg_ParseTuple(args, "O&i", to_split_rule, &rule, &kind))
        return NULL;
    if (kind < SG_WINS || kind > SG_SCORES)
        return PyErr_Format(PyExc_ValueError, "there is no summary of kind %d", kind);
    return wrap_split(sg_split_new(rule, (sg_split_kind)kind, NULL));
}

static PyObject *split_summary_bytes(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sg_split *split = NULL;
    return to_split(capsule, (void *)&split) ? PyLong_FromSize_t(sg_split_summary_bytes(split))
                                             : NULL;
}

static PyObject *split_count(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    sg_split *split = NULL;
    return to_split(capsule, (void *)&split) ? PyLong_FromUnsignedLongLong(sg_split_count(split))
                                             : NULL;
}

static PyObject *split_extend(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_split *split = NULL;
    Py_buffer records;
    size_t bytes = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&y*O&O&O&", to_split, &split, &records, to_size, &bytes, to_size,
                          &cursor, to_slice, &slice))
        return NULL;
    size_t count = bytes ? (size_t)records.len / bytes : 0;
    sg_status status = SG_STOPPED;
    if (require(sg_split_takes_records(split, bytes) && cursor <= count &&
                    sg_split_count(split) + (count - cursor) <= SG_MAX_PILE + 1,
                "whole records of piles up to MAX_PILE"))
        WITHOUT_GIL(status = sg_split_extend(split, records.buf, count, bytes, &cursor, &slice));
    PyBuffer_Release(&records);
    return report(status, cursor);
}

static PyObject *split_advance(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_split *split = NULL;
    uint64_t count = 0, cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&O&O&", to_split, &split, to_u64, &count, to_u64, &cursor,
                          to_slice, &slice) ||
        !require(count <= SG_MAX_PILE + 1, "piles up to MAX_PILE"))
        return NULL;
    sg_status status = SG_DONE;
    WITHOUT_GIL(status = sg_split_advance(split, count, &slice));
    return report(status, sg_split_count(split));
}

static PyObject *split_summarise(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_split *split = NULL;
    sg_window piles;
    int with_splits = 0;
    Py_buffer out;
    size_t cursor = 0;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&pw*O&O&", to_split, &split, to_window, &piles, &with_splits,
                          &out, to_size, &cursor, to_slice, &slice))
        return NULL;
    sg_status status = SG_STOPPED;
    if (require(window_below(piles, sg_split_count(split)) &&
                    piles.count <= (size_t)out.len / sg_split_summary_bytes(split),
                "solved piles and room for their summaries"))
        WITHOUT_GIL(status =
                        sg_split_summarise(split, piles, with_splits, out.buf, &cursor, &slice));
    PyBuffer_Release(&out);
    return report(status, cursor);
}

static PyObject *split_prove(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_split *split = NULL;
    uint64_t count = 0, cursor = 0;
    PyObject *bytes = NULL;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&O&YO&O&", to_split, &split, to_u64, &count, &bytes, to_u64,
                          &cursor, to_slice, &slice))
        return NULL;
    sg_proof *proof = proof_in(bytes);
    if (!proof || !require(count <= sg_split_count(split), "solved piles"))
        return NULL;
    sg_status status = SG_DONE;
    WITHOUT_GIL(status = sg_split_prove(split, count, proof, &slice));
    return report(status, cursor);
}

static bool textbook_fits(const sg_textbook *job, size_t won_bytes, size_t order_bytes)
{
    uint64_t side = (uint64_t)(job->n > job->m ? job->n : job->m) + 1;
    return job->n && job->m && side <= (job->by_cells ? 1U << 14 : SG_MAX_PILE) &&
           won_bytes >= (job->by_cells ? side * side : side) &&
           order_bytes / sizeof(uint32_t) >= sg_textbook_entries(job) << job->by_cells;
}

/* `tally` carries the job between slices: the splits tried, who wins, and the move's two parts. */
static PyObject *split_textbook(PyObject *Py_UNUSED(module), PyObject *args)
{
    sg_textbook job = {0};
    int n = 0, m = 0, by_cells = 0;
    Py_buffer won, order, tally;
    sg_slice slice;
    if (!PyArg_ParseTuple(args, "O&iipw*w*w*O&O&", to_split_rule, &job.rule, &n, &m, &by_cells,
                          &won, &order, &tally, to_size, &job.filled, to_slice, &slice))
        return NULL;
    job.n = (uint32_t)n;
    job.m = (uint32_t)m;
    job.by_cells = by_cells;
    job.won = won.buf;
    job.order = order.buf;
    sg_status status = SG_STOPPED;
    if (require(textbook_fits(&job, (size_t)won.len, (size_t)order.len) &&
                    tally.len == 4 * sizeof(uint64_t),
                "room for the table, its order and a tally")) {
        WITHOUT_GIL(status = sg_textbook_advance(&job, &slice));
        uint64_t *out = tally.buf;
        out[0] += job.splits;
        out[1] = job.wins;
        out[2] = job.move[0];
        out[3] = job.move[1];
    }
    PyBuffer_Release(&won);
    PyBuffer_Release(&order);
    PyBuffer_Release(&tally);
    return report(status, job.filled);
}

static PyMethodDef methods[] = {
    {"standard_wins", standard_wins, METH_O, NULL},
    {"standard_value", standard_value, METH_O, NULL},
    {"standard_remoteness", standard_remoteness, METH_O, NULL},
    {"standard_move", standard_move, METH_O, NULL},
    {"split_new", split_new, METH_VARARGS, NULL},
    {"split_summary_bytes", split_summary_bytes, METH_O, NULL},
    {"split_count", split_count, METH_O, NULL},
    {"split_extend", split_extend, METH_VARARGS, NULL},
    {"split_advance", split_advance, METH_VARARGS, NULL},
    {"split_summarise", split_summarise, METH_VARARGS, NULL},
    {"split_prove", split_prove, METH_VARARGS, NULL},
    {"split_textbook", split_textbook, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static const constant constants[] = {
    CONSTANT(WINS), CONSTANT(VALUES), CONSTANT(SCORES), CONSTANT(MAX_PILE), {NULL, 0},
};

const binding split_binding = {methods, constants};
