/* Python objects to the core's arguments, and its results back. */
#include "binding.h"

bool require(bool holds, const char *what)
{
    if (!holds)
        PyErr_Format(PyExc_ValueError, "the core needs %s", what);
    return holds;
}

int to_u64(PyObject *object, void *number)
{
    unsigned long long value = PyLong_AsUnsignedLongLong(object);
    *(uint64_t *)number = value;
    return value != (unsigned long long)-1 || !PyErr_Occurred();
}

int to_size(PyObject *object, void *size)
{
    *(size_t *)size = PyLong_AsSize_t(object);
    return *(size_t *)size != (size_t)-1 || !PyErr_Occurred();
}

bool is_tuple(PyObject *object) { return require(PyTuple_Check(object), "a tuple"); }

int to_slice(PyObject *object, void *slice)
{
    long long steps = 0;
    int threads = 0, kernel = 0;
    sg_slice *out = slice;
    if (!is_tuple(object) || !PyArg_ParseTuple(object, "LO&O&ii", &steps, to_u64, &out->max_bytes,
                                               to_u64, &out->max_positions, &threads, &kernel))
        return 0;
    out->steps = steps;
    out->threads = (unsigned)threads;
    out->kernel = (sg_kernel)kernel;
    return require(threads > 0 && kernel >= 0 && kernel <= SG_AVX512_VBMI, "threads and a kernel");
}

int to_window(PyObject *object, void *window)
{
    sg_window *out = window;
    return is_tuple(object) && PyArg_ParseTuple(object, "O&O&O&", to_u64, &out->first, to_u64,
                                                &out->step, to_size, &out->count);
}

bool window_below(sg_window window, uint64_t stop)
{
    if (!window.count)
        return true;
    return window.first < stop &&
           (!window.step || window.count - 1 <= (stop - 1 - window.first) / window.step);
}

static bool read_axes(PyObject *windows, sg_grid *grid)
{
    Py_ssize_t count = PyTuple_Size(windows);
    if (!require(count > 0 && count <= SG_MOST_AXES, "1 to 64 axes"))
        return false;
    grid->axis_count = (size_t)count;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!to_window(PyTuple_GetItem(windows, i), &grid->axes[i]) ||
            !require(grid->axes[i].count && window_below(grid->axes[i], (uint64_t)INT32_MAX + 1),
                     "piles below 2**31"))
            return false;
    return true;
}

int to_grid(PyObject *object, void *held)
{
    held_grid *out = held;
    if (!object) { /* a later argument has failed */
        PyBuffer_Release(&out->array);
        return 1;
    }
    int kind = 0;
    PyObject *windows = NULL;
    if (!is_tuple(object) ||
        !PyArg_ParseTuple(object, "iO!w*", &kind, &PyTuple_Type, &windows, &out->array))
        return 0;
    sg_grid *grid = &out->grid;
    if (read_axes(windows, grid) && require(kind >= 0 && kind <= SG_CELL_MOVE, "a kind of cell")) {
        size_t numbers = (size_t)out->array.len / (kind == SG_CELL_WINS ? 1 : sizeof(int32_t));
        grid->kind = (sg_cell_kind)kind;
        grid->width = (size_t)(numbers / sg_grid_cells(grid));
        grid->out = out->array.buf;
        if (require(kind == SG_CELL_MOVE ? grid->width >= grid->axis_count : grid->width == 1,
                    "room for the table"))
            return Py_CLEANUP_SUPPORTED;
    }
    PyBuffer_Release(&out->array);
    return 0;
}

PyObject *wrap_solver(void *solver, const char *name, PyCapsule_Destructor destroy,
                      void (*discard)(void *))
{
    if (!solver)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(solver, name, destroy);
    if (!capsule)
        discard(solver);
    return capsule;
}

PyObject *report(sg_status status, uint64_t cursor)
{
    if (status == SG_NO_MEMORY)
        return PyErr_NoMemory();
    return status == SG_STOPPED ? NULL : Py_BuildValue("iK", status, (unsigned long long)cursor);
}

sg_proof *proof_in(PyObject *bytes)
{
    if (!require(PyByteArray_Size(bytes) == sizeof(sg_proof), "PROOF_BYTES for a proof"))
        return NULL;
    return (void *)PyByteArray_AsString(bytes);
}
