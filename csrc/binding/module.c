/* The module splitgame._core: its functions and constants. _core.pyi describes them. */
#include "binding.h"

#define CONSTANT(name) {#name, SG_##name}

static int fill_module(PyObject *module)
{
    PyMethodDef *tables[] = {split_methods, standard_methods, table_methods, sequence_methods,
                             search_methods};
    const struct {
        const char *name;
        long value;
    } constants[] = {
        CONSTANT(DONE),
        CONSTANT(MORE),
        CONSTANT(TOO_BIG),
        CONSTANT(TOO_MANY),
        CONSTANT(CYCLE),
        CONSTANT(WINS),
        CONSTANT(VALUES),
        CONSTANT(SCORES),
        CONSTANT(JOIN_WINS),
        CONSTANT(JOIN_VALUES),
        CONSTANT(JOIN_REMOTENESS),
        CONSTANT(JOIN_MOVES),
        CONSTANT(JOIN_XOR),
        CONSTANT(JOIN_DIFFER),
        CONSTANT(GRUNDY),
        CONSTANT(GRUNDY_PLAIN),
        CONSTANT(REMOTENESS),
        {"MAX_PILE", (long)SG_MAX_PILE},
        {"PROOF_BYTES", (long)sizeof(sg_proof)},
        {"BEST_KERNEL", sg_best_kernel()},
    };
    for (size_t i = 0; i < sizeof tables / sizeof(PyMethodDef *); i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return -1;
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return -1;
    return 0;
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill_module}, {0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "splitgame._core",
    .m_doc = "The binding of the C solver. It is private.",
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
