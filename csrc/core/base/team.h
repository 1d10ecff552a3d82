/* A team of threads that lives for one call. Where threads cannot be had, the caller works alone.
 */
#ifndef SG_TEAM_H
#define SG_TEAM_H

#include "afford.h"

enum { SG_MOST_THREADS = 8 };

typedef struct sg_team sg_team;

/* Runs `lead` on this thread. Helpers start when first needed, and have ended on return. */
void sg_with_team(void (*lead)(void *context, sg_team *team), void *context);

/* Runs job(context, 0) to job(context, count - 1), fewer than 2**15, on up to `threads` threads but
   no more than SG_MOST_THREADS, and waits. This thread goes from the first job up and the helpers
   from the last down, so that a job that recurs tends to find its data in the same cache. */
void sg_team_share(sg_team *team, void (*job)(void *context, unsigned index), void *context,
                   unsigned count, unsigned threads);

/* The same, with a thread for each job. */
static inline void sg_team_run(sg_team *team, void (*job)(void *context, unsigned index),
                               void *context, unsigned count)
{
    sg_team_share(team, job, context, count, count);
}

/* Calls `round` with one team, and again while it returns SG_MORE and the slice has steps left. */
sg_status sg_team_repeat(sg_status (*round)(void *context, sg_team *team), void *context,
                         const sg_slice *slice);

/* How many of `threads` are worth waking for so many steps. */
static inline unsigned sg_paying_threads(int64_t steps, unsigned threads)
{
    return (unsigned)sg_min(sg_min(threads, SG_MOST_THREADS), (uint64_t)steps / 20000 + 1);
}

#endif
