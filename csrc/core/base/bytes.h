/* Bit sets kept in bytes, lowest bit first, which can be read from any byte on any processor. */
#ifndef SG_BYTES_H
#define SG_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SG_EACH_BYTE (UINT64_MAX / 255)

static inline bool sg_has_byte_bit(const uint8_t *set, uint64_t bit)
{
    return set[bit / 8] >> bit % 8 & 1;
}

static inline void sg_set_byte_bit(uint8_t *set, uint64_t bit)
{
    set[bit / 8] |= (uint8_t)(1U << bit % 8);
}

/* Eight bytes in the processor's own order, for work that treats each byte alike. */
static inline uint64_t sg_load(const void *from)
{
    uint64_t bytes = 0;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

static inline void sg_store(void *to, uint64_t bytes) { memcpy(to, &bytes, sizeof bytes); }

/* Turns a number into bytes with the lowest first, or back. Compilers see through the test. */
static inline uint64_t sg_lowest_first(uint64_t word)
{
    const uint8_t one[sizeof word] = {1};
    if (sg_load(one) == 1)
        return word;
    uint64_t turned = 0;
    for (size_t byte = 0; byte < sizeof word; byte++)
        turned = turned << 8 | (word >> 8 * byte & 0xff);
    return turned;
}

/* The first 64 bits of a set, as a number. */
static inline uint64_t sg_word_of(const uint8_t *set) { return sg_lowest_first(sg_load(set)); }

static inline void sg_put_word(uint8_t *set, uint64_t word)
{
    sg_store(set, sg_lowest_first(word));
}

/* Of the 64 bits from `word` on, those from `bit` on. */
static inline uint64_t sg_bits_from(uint64_t bit, uint64_t word)
{
    if (bit <= word)
        return UINT64_MAX;
    return bit - word < 64 ? UINT64_MAX << (bit - word) : 0;
}

/* The 64 bits of a set from `bit` on, as a number. It reads nine bytes. */
static inline uint64_t sg_word_from(const uint8_t *set, uint64_t bit)
{
    return sg_word_of(set + bit / 8) >> bit % 8 | sg_word_of(set + bit / 8 + 1) << (8 - bit % 8);
}

/* As sg_load, of the bits from `shift` on, which is at most 8. It reads nine bytes. */
static inline uint64_t sg_load_shifted(const uint8_t *set, unsigned shift)
{
    uint64_t low = SG_EACH_BYTE * (0xffU >> shift);
    return (sg_load(set) >> shift & low) | (sg_load(set + 1) << (8 - shift) & ~low);
}

/* ORs into `out` the bits of `set` from `shift` on. `bytes` is a multiple of 8. */
static inline void sg_or_shifted(uint8_t *restrict out, const uint8_t *restrict set, unsigned shift,
                                 size_t bytes)
{
    for (size_t i = 0; i < bytes; i += 8)
        sg_store(out + i, sg_load(out + i) | sg_load_shifted(set + i, shift));
}

/* A hint that a cache line will be read. Many such can be on their way from another core at once.
 */
static inline void sg_prefetch(const void *line)
{
#ifdef __GNUC__
    __builtin_prefetch(line);
#else
    (void)line;
#endif
}

/* The first address from `block` on that starts a cache line: at most 63 bytes further. */
static inline uint8_t *sg_aligned(void *block)
{
    return (uint8_t *)block + (64 - (uintptr_t)block % 64) % 64;
}

#endif
