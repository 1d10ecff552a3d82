/* Records of one size, found by a key of several numbers: in an array, or past it by a hash. */
#include "store.h"

#include "../base/bits.h"

#include <string.h>

static bool too_large(size_t count, size_t bytes) { return bytes && count > SIZE_MAX / 4 / bytes; }

sg_status sg_rows_extend(sg_rows *rows, sg_memory *memory, size_t count, const sg_slice *slice)
{
    if (count <= rows->count)
        return SG_DONE;
    if (too_large(count, rows->bytes))
        return SG_TOO_BIG;
    SG_TRY(sg_make_room(memory, &rows->buffer, count * rows->bytes, slice));
    memset(sg_row(rows, rows->count), 0, (count - rows->count) * rows->bytes);
    rows->count = count;
    return SG_DONE;
}

sg_status sg_rows_widen(sg_rows *rows, sg_memory *memory, size_t bytes, const sg_slice *slice)
{
    if (bytes <= rows->bytes)
        return SG_DONE;
    if (too_large(rows->count, bytes))
        return SG_TOO_BIG;
    SG_TRY(sg_reserve(memory, &rows->buffer, rows->count * bytes, slice));
    char *data = rows->buffer.data;
    for (size_t i = rows->count; i-- > 0;) {
        memmove(data + i * bytes, data + i * rows->bytes, rows->bytes);
        memset(data + i * bytes + rows->bytes, 0, bytes - rows->bytes);
    }
    rows->bytes = bytes;
    return SG_DONE;
}

void sg_store_init(sg_store *store, const sg_store_plan *plan, size_t record_bytes)
{
    *store = (sg_store){.plan = *plan, .dimensions = (size_t)plan->dimensions, .box_count = 1};
    store->box.bytes = store->outside.bytes = record_bytes;
    for (size_t i = store->dimensions; i-- > 0;) {
        store->stride[i] = store->box_count;
        store->box_count *= (size_t)plan->extent[i];
        if (plan->direction[i])
            store->pivot = i;
    }
}

void sg_store_release(sg_store *store, sg_memory *memory)
{
    sg_release(memory, &store->box.buffer);
    sg_release(memory, &store->outside.buffer);
    sg_release(memory, &store->tallies.buffer);
    sg_positions_release(&store->keys, memory);
}

sg_status sg_store_prepare(sg_store *store, sg_memory *memory, sg_slice *slice)
{
    sg_rows *box = &store->box;
    if (box->count == store->box_count)
        return SG_DONE;
    if (too_large(store->box_count, box->bytes))
        return SG_TOO_BIG;
    SG_TRY(sg_reserve(memory, &box->buffer, store->box_count * box->bytes, slice));
    uint64_t most = (slice->steps > 0 ? (uint64_t)slice->steps : 0) / box->bytes + 64;
    size_t more = (size_t)sg_min(most, store->box_count - box->count);
    slice->steps -= (int64_t)(more * box->bytes);
    SG_TRY(sg_rows_extend(box, memory, box->count + more, slice));
    return box->count < store->box_count ? SG_MORE : SG_DONE;
}

sg_status sg_store_widen(sg_store *store, sg_memory *memory, size_t bytes, const sg_slice *slice)
{
    SG_TRY(sg_rows_widen(&store->box, memory, bytes, slice));
    return sg_rows_widen(&store->outside, memory, bytes, slice);
}

void sg_store_clear(sg_store *store)
{
    if (store->box.count)
        memset(store->box.buffer.data, 0, store->box.count * store->box.bytes);
    if (store->outside.count)
        memset(store->outside.buffer.data, 0, store->outside.count * store->outside.bytes);
}

sg_status sg_store_find_outside(sg_store *store, sg_memory *memory, const int64_t *key,
                                size_t *record, sg_slice *slice)
{
    uint32_t number = 0;
    SG_TRY(sg_rows_extend(&store->outside, memory, (size_t)store->keys.names.count + 1, slice));
    SG_TRY(sg_positions_find(&store->keys, memory, (sg_position){key, store->dimensions}, &number,
                             slice));
    *record = store->box_count + number;
    return SG_DONE;
}
