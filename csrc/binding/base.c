/* Binds what all solvers share: statuses, kinds of cell, and proofs of periods. */
#include "binding.h"

static PyObject *proof_read(PyObject *Py_UNUSED(module), PyObject *bytes)
{
    const sg_proof *proof = proof_in(bytes);
    if (!proof)
        return NULL;
    return Py_BuildValue("{sKsKsK}", "preperiod", (unsigned long long)proof->preperiod, "period",
                         (unsigned long long)proof->period, "through",
                         (unsigned long long)proof->through);
}

static PyMethodDef methods[] = {
    {"proof_read", proof_read, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static const constant constants[] = {
    CONSTANT(DONE),
    CONSTANT(MORE),
    CONSTANT(TOO_BIG),
    CONSTANT(TOO_MANY),
    CONSTANT(ENDLESS),
    CONSTANT(CYCLE),
    CONSTANT(CELL_WINS),
    CONSTANT(CELL_VALUE),
    CONSTANT(CELL_REMOTENESS),
    CONSTANT(CELL_MOVE),
    {"PROOF_BYTES", (long)sizeof(sg_proof)},
    {NULL, 0},
};

const binding base_binding = {methods, constants};
