/* Each job of a round is done once, and what it wrote is seen after the round. */
#include "../../csrc/core/base/team.h"
#include "check.h"

enum { ROUNDS = 300, MOST_JOBS = 40 };

typedef struct {
    unsigned times[MOST_JOBS];
    unsigned slow; /* the job that outlasts the others' polling, so that they fall asleep */
} ledger;

static void dawdle(void)
{
    for (volatile unsigned turns = 0; turns < 5000000; turns = turns + 1)
        continue;
}

static void do_job(void *context, unsigned index)
{
    ledger *jobs = context;
    if (index == jobs->slow)
        dawdle();
    jobs->times[index]++;
}

static void lead(void *context, sg_team *team)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned count = (unsigned)(next_random() % (MOST_JOBS + 1));
        ledger jobs = {.slow = round % 50 ? MOST_JOBS : (count - 1) * (round / 50 % 2)};
        sg_team_share(team, do_job, &jobs, count, *(unsigned *)context - round % 2);
        for (unsigned index = 0; index < MOST_JOBS; index++)
            CHECK(jobs.times[index] == (index < count));
    }
    dawdle(); /* helpers that sleep must end too */
}

void test_team(void)
{
    unsigned threads[] = {2, 3, SG_MOST_THREADS + 1};
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        sg_with_team(lead, threads + i);
}
