/* A team of threads, on Windows threads or pthreads, or with SG_NO_THREADS on neither.

   The leader takes jobs too, so it never waits for a helper that has not been scheduled. */
#include "team.h"

#include <stddef.h>

#if !defined(SG_NO_THREADS) && !defined(_WIN32) && !defined(__unix__) && !defined(__APPLE__)
#define SG_NO_THREADS
#endif

static void work_alone(void (*job)(void *context, unsigned index), void *context, unsigned count)
{
    for (unsigned index = 0; index < count; index++)
        job(context, index);
}

typedef struct {
    sg_status (*round)(void *context, sg_team *team);
    void *context;
    const sg_slice *slice;
    sg_status status;
} repeat_call;

static void lead_rounds(void *context, sg_team *team)
{
    repeat_call *call = context;
    do
        call->status = call->round(call->context, team);
    while (call->status == SG_MORE && call->slice->steps > 0);
}

sg_status sg_team_repeat(sg_status (*round)(void *context, sg_team *team), void *context,
                         const sg_slice *slice)
{
    repeat_call call = {round, context, slice, SG_DONE};
    sg_with_team(lead_rounds, &call);
    return call.status;
}

#ifdef SG_NO_THREADS

void sg_with_team(void (*lead)(void *context, sg_team *team), void *context)
{
    lead(context, NULL);
}

void sg_team_share(sg_team *team, void (*job)(void *context, unsigned index), void *context,
                   unsigned count, unsigned threads)
{
    (void)team;
    (void)threads;
    work_alone(job, context, count);
}

#else

static void help(sg_team *team);

#ifdef _WIN32
#include <process.h>
#include <windows.h>

typedef HANDLE thread;
typedef struct {
    SRWLOCK mutex;
    CONDITION_VARIABLE changed;
} monitor;
#define NEW_MONITOR {SRWLOCK_INIT, CONDITION_VARIABLE_INIT}

static void lock(monitor *m) { AcquireSRWLockExclusive(&m->mutex); }
static void unlock(monitor *m) { ReleaseSRWLockExclusive(&m->mutex); }
static void sleep_on(monitor *m) { SleepConditionVariableSRW(&m->changed, &m->mutex, INFINITE, 0); }
static void wake_all(monitor *m) { WakeAllConditionVariable(&m->changed); }
static void destroy(monitor *m) { (void)m; }

typedef volatile LONG counter;

static int32_t peek(counter *c) { return *c; }
static int32_t add(counter *c, int32_t more) { return InterlockedExchangeAdd(c, more) + more; }

static bool replace(counter *c, int32_t from, int32_t to)
{
    return InterlockedCompareExchange(c, to, from) == from;
}

static unsigned __stdcall enter(void *team)
{
    help(team);
    return 0;
}

static bool start(thread *helper, sg_team *team)
{
    *helper = (HANDLE)_beginthreadex(NULL, 0, enter, team, 0, NULL);
    return *helper != NULL;
}

static void join(thread helper)
{
    WaitForSingleObject(helper, INFINITE);
    CloseHandle(helper);
}
#else
#include <pthread.h>
#include <stdatomic.h>

typedef pthread_t thread;
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} monitor;
#define NEW_MONITOR {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}

static void lock(monitor *m) { pthread_mutex_lock(&m->mutex); }
static void unlock(monitor *m) { pthread_mutex_unlock(&m->mutex); }
static void sleep_on(monitor *m) { pthread_cond_wait(&m->changed, &m->mutex); }
static void wake_all(monitor *m) { pthread_cond_broadcast(&m->changed); }

static void destroy(monitor *m)
{
    pthread_cond_destroy(&m->changed);
    pthread_mutex_destroy(&m->mutex);
}

typedef _Atomic int32_t counter;

static int32_t peek(counter *c) { return atomic_load(c); }
static int32_t add(counter *c, int32_t more) { return atomic_fetch_add(c, more) + more; }

static bool replace(counter *c, int32_t from, int32_t to)
{
    return atomic_compare_exchange_strong(c, &from, to);
}

static void *enter(void *team)
{
    help(team);
    return NULL;
}

static bool start(thread *helper, sg_team *team)
{
    return !pthread_create(helper, NULL, enter, team);
}
static void join(thread helper) { pthread_join(helper, NULL); }
#endif

/* Jobs last about as long as a sleeping thread takes to wake, so a wait starts by polling. */
enum { POLLS = 1000000 };

/* The jobs not yet claimed, from `first` up to `stop`, are one number: first * FIRST + stop. */
enum { FIRST = 1 << 15, ENDING = -1 };

struct sg_team {
    /* One cache line has all that changes in a round, since cores may be far apart. */
    _Alignas(64) counter unclaimed;
    counter unfinished, sleepers;
    void (*job)(void *context, unsigned index); /* fixed from a claim until it is finished */
    void *context;
    _Alignas(64) monitor monitor;
    thread helpers[SG_MOST_THREADS - 1];
    unsigned helper_count;
};

static bool has_jobs(int32_t unclaimed) { return unclaimed / FIRST < unclaimed % FIRST; }
static bool has_news(int32_t unclaimed) { return unclaimed == ENDING || has_jobs(unclaimed); }
static bool is_zero(int32_t count) { return !count; }

/* A sleeper is counted before its last look, and a waker counts after its change: so either the
   sleeper sees the change, or the waker sees the sleeper. */
static void await(sg_team *team, counter *watched, bool (*is_ready)(int32_t))
{
    for (unsigned polls = 0; polls < POLLS; polls++)
        if (is_ready(peek(watched)) && is_ready(add(watched, 0)))
            return;
    lock(&team->monitor);
    add(&team->sleepers, 1);
    while (!is_ready(add(watched, 0)))
        sleep_on(&team->monitor);
    add(&team->sleepers, -1);
    unlock(&team->monitor);
}

static void wake(sg_team *team)
{
    if (!peek(&team->sleepers))
        return;
    lock(&team->monitor);
    wake_all(&team->monitor);
    unlock(&team->monitor);
}

/* Returns how many jobs it did. */
static int32_t take_jobs(sg_team *team, bool from_first)
{
    int32_t done = 0;
    for (int32_t left = 0; has_jobs(left = peek(&team->unclaimed));)
        if (replace(&team->unclaimed, left, from_first ? left + FIRST : left - 1)) {
            team->job(team->context, (unsigned)(from_first ? left / FIRST : left % FIRST - 1));
            done++;
        }
    return done;
}

static void help(sg_team *team)
{
    while (peek(&team->unclaimed) != ENDING) {
        int32_t done = take_jobs(team, false);
        if (done && !add(&team->unfinished, -done))
            wake(team);
        await(team, &team->unclaimed, has_news);
    }
}

/* Only the leader calls this, when no job is left to claim. */
static void announce(sg_team *team, int32_t unclaimed)
{
    add(&team->unclaimed, unclaimed - peek(&team->unclaimed));
    wake(team);
}

void sg_team_share(sg_team *team, void (*job)(void *context, unsigned index), void *context,
                   unsigned count, unsigned threads)
{
    threads = (unsigned)sg_min(sg_min(threads, count), SG_MOST_THREADS);
    if (threads <= 1) {
        work_alone(job, context, count);
        return;
    }
    while (team->helper_count + 1 < threads && start(&team->helpers[team->helper_count], team))
        team->helper_count++;
    team->job = job;
    team->context = context;
    add(&team->unfinished, (int32_t)count);
    announce(team, FIRST + (int32_t)count);
    job(context, 0);
    if (add(&team->unfinished, -1 - take_jobs(team, true)))
        await(team, &team->unfinished, is_zero);
}

void sg_with_team(void (*lead)(void *context, sg_team *team), void *context)
{
    sg_team team = {.monitor = NEW_MONITOR};
    lead(context, &team);
    announce(&team, ENDING);
    for (unsigned i = 0; i < team.helper_count; i++)
        join(team.helpers[i]);
    destroy(&team.monitor);
}

#endif
