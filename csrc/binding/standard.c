/* Binds the standard split game's closed forms. A pile past 64 bits raises OverflowError. */
#include "binding.h"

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

PyMethodDef standard_methods[] = {
    {"standard_wins", standard_wins, METH_O, NULL},
    {"standard_value", standard_value, METH_O, NULL},
    {"standard_remoteness", standard_remoteness, METH_O, NULL},
    {"standard_move", standard_move, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
