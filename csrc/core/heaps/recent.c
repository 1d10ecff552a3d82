/* Keeping the planes of the recent heaps up to date. See recent.h. */
#include "recent.h"

static uint64_t block_of(uint64_t heap) { return heap / SG_BLOCK * SG_BLOCK; }

/* The planes are right up to here, once `marked` heaps are in them. A block may start up to one
   block past the solved heaps, and its own heaps must be clear. */
static uint64_t cleared_for(uint64_t marked) { return block_of(marked) + 3 * (uint64_t)SG_BLOCK; }

static size_t bytes_of(sg_recent_shape shape, uint64_t heaps)
{
    return (size_t)((heaps << shape.shift) / 8);
}

void sg_recent_mark(sg_recent *recent, sg_colours colours, const uint16_t *values, uint64_t count,
                    size_t first, size_t stop)
{
    const sg_recent_shape shape = recent->shape;
    const size_t stride = sg_recent_stride(shape);
    const uint64_t start = block_of(recent->marked), from = cleared_for(recent->marked);
    size_t used = recent->used;
    for (size_t plane = first; plane < sg_min(stop, used); plane++)
        memset(sg_recent_at(recent, from) + plane * stride, 0,
               bytes_of(shape, cleared_for(count) - from));
    uint8_t *planes = sg_recent_at(recent, start);
    for (uint64_t heap = recent->marked; heap < count; heap++) {
        if (!sg_is_common(colours, heap, values[heap]))
            continue;
        size_t code = sg_code_of(colours, values[heap]), plane = code >> shape.shift;
        if (plane >= first && plane < stop) {
            sg_set_byte_bit(planes + plane * stride,
                            ((heap - start) << shape.shift) + (code - (plane << shape.shift)));
            used = (size_t)sg_max(used, plane + 1);
        } else if (plane >= shape.planes && shape.shift && !first) {
            ((sg_heap_value *)recent->outliers.data)[recent->outlier_count++] =
                (sg_heap_value){(uint32_t)heap, values[heap]};
        }
    }
    if (!shape.shift)
        recent->used = used;
}

static sg_status start_again(sg_recent *recent, sg_memory *memory, sg_recent_shape shape,
                             int64_t base, sg_slice *slice)
{
    SG_TRY(sg_reserve(memory, &recent->planes, sg_recent_bytes(shape) + 64, slice));
    memset(recent->planes.data, 0, (size_t)sg_recent_bytes(shape) + 64);
    recent->shape = shape;
    recent->base = base;
    recent->marked = base > 1 ? (uint64_t)base : 1;
    recent->used = shape.shift ? shape.planes : 0;
    recent->outlier_count = 0;
    slice->steps -= (int64_t)(sg_recent_bytes(shape) / 4);
    return SG_DONE;
}

/* Moves the planes back, so that the buffer starts at `base`. */
static void rewind_to(sg_recent *recent, int64_t base, sg_slice *slice)
{
    size_t dropped = bytes_of(recent->shape, (uint64_t)(base - recent->base));
    size_t kept = (size_t)sg_min(recent->used * sg_recent_stride(recent->shape),
                                 sg_recent_bytes(recent->shape) - dropped);
    uint8_t *bytes = sg_aligned(recent->planes.data);
    memmove(bytes, bytes + dropped, kept);
    memset(bytes + kept, 0, dropped);
    recent->base = base;
    slice->steps -= (int64_t)((kept + dropped) / 8);
}

/* Makes room for a block's outliers, in place of those below `base` if there are many. */
static sg_status make_room(sg_recent *recent, sg_memory *memory, int64_t base, sg_slice *slice)
{
    if (!recent->shape.shift)
        return SG_DONE;
    sg_heap_value *outliers = recent->outliers.data;
    size_t count = recent->outlier_count;
    if (count && outliers[count / 2].heap < base) {
        recent->outlier_count -= count / 2 + 1;
        memmove(outliers, outliers + count / 2 + 1, recent->outlier_count * sizeof *outliers);
    }
    return sg_make_room(memory, &recent->outliers,
                        ((uint64_t)recent->outlier_count + SG_BLOCK) * sizeof *outliers, slice);
}

sg_status sg_recent_prepare(sg_recent *recent, sg_memory *memory, sg_recent_shape shape,
                            sg_colours colours, const uint16_t *values, uint64_t count,
                            uint64_t first, size_t lag, sg_slice *slice)
{
    int64_t base = (int64_t)block_of(first) - (int64_t)shape.reach - 2 * (int64_t)SG_BLOCK;
    if (recent->bits != colours.bits || recent->shape.planes != shape.planes ||
        recent->shape.reach != shape.reach || first < recent->first ||
        base > (int64_t)recent->marked)
        SG_TRY(start_again(recent, memory, shape, base, slice));
    recent->bits = colours.bits;
    recent->first = first;
    if (bytes_of(shape, (uint64_t)(base - recent->base)) > sg_recent_bytes(shape) / 2)
        rewind_to(recent, base, slice);
    slice->steps -= 4 * (int64_t)(count - recent->marked);
    SG_TRY(make_room(recent, memory, base, slice));
    while (recent->marked + lag < count) {
        uint64_t stop = sg_min(count, recent->marked + SG_BLOCK);
        sg_recent_mark(recent, colours, values, stop, 0, shape.planes);
        recent->marked = stop;
        SG_TRY(make_room(recent, memory, base, slice));
    }
    return SG_DONE;
}

void sg_recent_release(sg_recent *recent, sg_memory *memory)
{
    sg_release(memory, &recent->planes);
    sg_release(memory, &recent->outliers);
}
