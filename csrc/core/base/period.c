/* Finding and proving the period of a sequence.

   Each theorem asks, in effect, that a window of the last terms stands earlier too. A rolling hash
   finds the nearest place where it may, and a comparison term by term decides, running on backwards
   to the preperiod. That takes linear time and no memory. */
#include "period.h"

#include "afford.h"
#include "bytes.h"
#include "memory.h"

enum { SKIMMING, HASHING, ROLLING, COMPARING };
enum { SKIMMED = 256 }; /* bytes */
enum { PROVING, REDUCING, FINISHED };

#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static uint64_t term(const sg_terms *terms, uint64_t index)
{
    uint32_t value = sg_term(terms->data, terms->width, index);
    return terms->outcomes ? value != 0 : value;
}

/* Whether the last SKIMMED bytes of terms recur, at a shift from `first` up to `stop`. */
static bool recurs(const sg_terms *terms, uint64_t first, uint64_t stop)
{
    const uint8_t *end = (const uint8_t *)terms->data + terms->count * terms->width - 8;
    const uint64_t last = sg_load(end);
    for (size_t back = (size_t)first * terms->width; back < stop * terms->width;
         back += terms->width)
        if (sg_load(end - back) == last &&
            !memcmp(end - back - (SKIMMED - 8), end - (SKIMMED - 8), SKIMMED))
            return true;
    return false;
}

/* Most sequences have no period, and their last few terms show that far sooner than a hash can.
   Returns SG_DONE if they do, and otherwise leaves the phase or moves it on. */
static sg_status skim(sg_terms terms, uint64_t window, uint64_t most, sg_proof *proof,
                      sg_slice *slice)
{
    uint64_t first = proof->scan.shift + 1, stop = sg_afford(first, most + 1, 1, slice);
    if (terms.outcomes || window * terms.width < SKIMMED || recurs(&terms, first, stop)) {
        proof->scan.phase = HASHING;
        proof->scan.shift = 0;
        return SG_MORE;
    }
    proof->scan.shift = stop - 1;
    proof->period = 0;
    return stop > most ? SG_DONE : SG_MORE;
}

/* Sets `period` to the least shift, up to `most`, at which the last `window` terms recur, and
   `preperiod` to where that shift first holds. `period` is 0 if there is none. */
static sg_status find_shift(sg_terms terms, uint64_t window, uint64_t most, sg_proof *proof,
                            sg_slice *slice)
{
    if (proof->scan.phase == SKIMMING) {
        sg_status skimmed = skim(terms, window, most, proof, slice);
        if (proof->scan.phase == SKIMMING)
            return skimmed;
    }
    sg_proof now = *proof;
    uint64_t last = terms.count - 1;
    int64_t turns = slice->steps > 0 ? slice->steps / 3 + 1 : 1;
    sg_status status = SG_MORE;
    for (; turns && status == SG_MORE; turns--) {
        uint64_t at = now.scan.cursor, shift = now.scan.shift;
        if (now.scan.phase == HASHING) {
            now.scan.wanted = now.scan.hash = now.scan.hash * MULTIPLIER + term(&terms, last - at);
            now.scan.power = (at ? now.scan.power : 1) * MULTIPLIER;
            if (++now.scan.cursor == window)
                now.scan.phase = ROLLING;
        } else if (now.scan.phase == ROLLING && shift == most) {
            now.period = 0;
            status = SG_DONE;
        } else if (now.scan.phase == ROLLING) {
            now.scan.hash = now.scan.hash * MULTIPLIER + term(&terms, last - shift - window) -
                            now.scan.power * term(&terms, last - shift);
            now.scan.shift++;
            now.scan.cursor = 0;
            if (now.scan.hash == now.scan.wanted)
                now.scan.phase = COMPARING;
        } else if (terms.count - shift - at > terms.first &&
                   term(&terms, last - at) == term(&terms, last - shift - at)) {
            now.scan.cursor++;
        } else if (at < window) {
            now.scan.phase = ROLLING;
        } else {
            now.period = shift;
            now.preperiod = terms.count - shift - at;
            status = SG_DONE;
        }
        slice->steps -= 3;
    }
    *proof = now;
    return status;
}

static sg_status apply_theorem(sg_terms terms, sg_theorem theorem, sg_proof *proof, sg_slice *slice)
{
    if (terms.count <= theorem.reach)
        return SG_DONE;
    /* `start` is the most that e + p may be; the window is all that follows it. */
    uint64_t start = (terms.count - theorem.reach) / (theorem.splits ? 2 : 1);
    if (start <= theorem.floor)
        return SG_DONE;
    SG_TRY(find_shift(terms, terms.count - start, start - theorem.floor, proof, slice));
    uint64_t once = sg_max(proof->preperiod, theorem.floor) + proof->period;
    proof->through = (theorem.splits ? 2 * once : once) + theorem.reach - 1;
    if (theorem.unequal)
        proof->through += proof->period;
    if (proof->through >= terms.count)
        proof->period = 0;
    return SG_DONE;
}

sg_status sg_prove(sg_terms terms, sg_theorem theorem, sg_proof *proof, sg_slice *slice)
{
    /* Who wins a pair of heaps depends on their values, so where heaps split, the period of the
       values is proved first, and that of the outcomes is read off it. */
    bool reduce = terms.outcomes && theorem.splits;
    if (proof->scan.pass == PROVING) {
        sg_terms proved = terms;
        proved.outcomes = terms.outcomes && !reduce;
        SG_TRY(apply_theorem(proved, theorem, proof, slice));
        *proof = (sg_proof){proof->preperiod,
                            proof->period,
                            proof->through,
                            {.pass = reduce && proof->period ? REDUCING : FINISHED}};
    }
    if (proof->scan.pass == REDUCING) {
        terms.count = proof->preperiod + 2 * proof->period;
        SG_TRY(find_shift(terms, proof->period, proof->period, proof, slice));
        proof->scan.pass = FINISHED;
    }
    return SG_DONE;
}
