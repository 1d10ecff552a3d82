/* What the files of the binding share.

   A solver is a capsule, and Python holds a lock around each use of one. A function that does a
   slice of work takes `cursor, slice` last and returns `(status, cursor)`, which is the form that
   the one loop in _base/work.py drives. */
#ifndef SG_BINDING_H
#define SG_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "../core/base/grid.h"

typedef struct {
    const char *name;
    long value;
} constant;

#define CONSTANT(name) {#name, (long)SG_##name}

/* What one file adds to the module. Both lists end with a NULL name; `constants` may be NULL. */
typedef struct {
    PyMethodDef *methods;
    const constant *constants;
} binding;

/* Converters for "O&". Unlike the "K" format, they refuse a number that does not fit. */
int to_u64(PyObject *object, void *number);
int to_size(PyObject *object, void *size);
int to_slice(PyObject *object, void *slice);
int to_window(PyObject *object, void *window);
int to_split_rule(PyObject *object, void *rule);
/* It borrows from the bytes objects in the tuple, which the caller's arguments keep alive. */
int to_heap_rule(PyObject *object, void *rule);

/* A table to fill, given as `(kind, windows, array)`. Whoever converts one releases `array`. */
typedef struct {
    sg_grid grid;
    Py_buffer array;
} held_grid;

int to_grid(PyObject *object, void *held);

/* Wraps a new solver. If that fails, `discard` frees it. */
PyObject *wrap_solver(void *solver, const char *name, PyCapsule_Destructor destroy,
                      void (*discard)(void *));
PyObject *report(sg_status status, uint64_t cursor);
/* A proof in the making lives in a bytearray, so that Python owns it. */
sg_proof *proof_in(PyObject *bytes);
/* Raises ValueError unless `holds`: the Python side has broken the core's contract. */
bool require(bool holds, const char *what);
bool is_tuple(PyObject *object);
/* Whether every size in the window is below `stop`. */
bool window_below(sg_window window, uint64_t stop);

/* Defines to_NAME, a converter from the capsule of an sg_NAME, and wrap_NAME. */
#define SOLVER_CAPSULE(name)                                                                       \
    static int to_##name(PyObject *object, void *solver)                                           \
    {                                                                                              \
        *(sg_##name **)solver = PyCapsule_GetPointer(object, "sg_" #name);                         \
        return *(sg_##name **)solver != NULL;                                                      \
    }                                                                                              \
    static void discard_##name(void *solver) { sg_##name##_free(solver); }                         \
    static void destroy_##name(PyObject *capsule)                                                  \
    {                                                                                              \
        discard_##name(PyCapsule_GetPointer(capsule, "sg_" #name));                                \
    }                                                                                              \
    static PyObject *wrap_##name(sg_##name *solver)                                                \
    {                                                                                              \
        return wrap_solver(solver, "sg_" #name, destroy_##name, discard_##name);                   \
    }

#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *saved_thread = PyEval_SaveThread();                                         \
        statement;                                                                                 \
        PyEval_RestoreThread(saved_thread);                                                        \
    } while (0)

#endif
