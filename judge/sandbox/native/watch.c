/* Watches a program until it ends or passes a limit, then kills and reaps all that it started. */
#include "launcher.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

enum { TICK_NS = 3000000, TICKS_PER_FOLDER_CHECK = 8, MAX_WALL_STRETCH = 5 };
/* A gap this long between two ticks means that we were frozen, and so most likely was the program. */
enum { FROZEN_NS = 250000000 };
/* How long a program waited for a core is not worth asking after a shorter run. */
enum { BRIEF_NS = 30000000 };

static int child_signals;
static pid_t running;
static bool has_own_network;
static int64_t sockets_before_kib;

int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

void prepare_watching(const struct config *config) {
    has_own_network = config->namespaces;
    /* Programs inherit these dispositions; the judge's own ignore SIGPIPE and SIGXFSZ. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    /* We end only when the judge does, so that we always clean up. */
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    if ((child_signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC)) < 0)
        fail("signalfd", "the launcher");
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1), "the launcher");
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t nanoseconds(struct timeval time) {
    return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

/* The leader is not reaped before this, so the group's id cannot have passed to a stranger. */
static void kill_and_reap(struct result *result) {
    kill(-running, SIGKILL);
    int64_t cpu_ns = 0;
    struct rusage usage;
    int status;
    for (pid_t pid; (pid = wait4(-1, &status, __WALL, &usage)) > 0;) {
        if (pid == running)
            result->wait_status = status;
        cpu_ns += nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
        result->memory_kib = larger(result->memory_kib, usage.ru_maxrss);
    }
    result->cpu_ns = larger(result->cpu_ns, cpu_ns);
    running = 0;
}

void kill_program(void) {
    if (running)
        kill_and_reap(&(struct result){0});
}

static bool has_ended(pid_t program) {
    struct signalfd_siginfo signal;
    siginfo_t child = {0};
    return read(child_signals, &signal, sizeof signal) > 0 &&
           waitid(P_PID, program, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0;
}

static enum limit limit_passed(const struct result *result, const struct request *request,
                               const struct output *output) {
    if (result->memory_kib > request->memory_kib)
        return MEMORY_LIMIT;
    if (output->stdout_bytes + (request->stderr_counts ? output->stderr_bytes : 0) > request->output_bytes)
        return OUTPUT_LIMIT;
    return result->cpu_ns > request->cpu_ns ? CPU_LIMIT : NO_LIMIT;
}

/* Waiting for a core is the machine's fault, so within reason it does not count. */
static bool is_out_of_wall_time(struct result *result, const struct request *request) {
    if (result->wall_ns - result->waited_ns > request->wall_ns)
        result->waited_ns = larger(result->waited_ns, time_waited_ns());
    return result->wall_ns - result->waited_ns > request->wall_ns ||
           result->wall_ns > MAX_WALL_STRETCH * request->wall_ns;
}

/* In the machine's own network the sockets may be anybody's, so too many new ones end the run unjudged. */
static int64_t sockets_to_charge_kib(const struct request *request) {
    int64_t kib = hoarded_sockets_kib();
    if (has_own_network)
        return kib;
    errno = ENOBUFS;
    if (kib - sockets_before_kib > request->memory_kib)
        fail("watch", "sockets that the program may be hoarding");
    return 0;
}

static enum limit poll_usage(struct result *result, const struct request *request,
                             const struct output *output) {
    struct usage usage = measure();
    if (usage.tasks > 1)
        usage.memory_kib += sockets_to_charge_kib(request);
    if (usage.is_paused)
        result->paused_ns += TICK_NS;
    result->cpu_ns = larger(result->cpu_ns, usage.cpu_ns);
    result->memory_kib = larger(result->memory_kib, usage.memory_kib);
    enum limit limit = usage.tasks > request->tasks ? TASKS_LIMIT : limit_passed(result, request, output);
    return !limit && is_out_of_wall_time(result, request) ? WALL_LIMIT : limit;
}

/* From now on the program ends with us, whatever fails. */
void adopt(pid_t program) {
    running = program;
    sockets_before_kib = has_own_network ? 0 : hoarded_sockets_kib();
    reset_usage(program);
}

struct result watch(int64_t started_ns, const struct request *request, struct output *output, int folder) {
    struct result result = {0};
    struct pollfd events[] = {{.fd = child_signals, .events = POLLIN},
                              {.fd = CONTROL_SOCKET, .events = POLLIN},
                              {.fd = output->stdout_pipe, .events = POLLIN},
                              {.fd = output->stderr_pipe, .events = POLLIN}};
    bool flooding = false;
    for (int64_t ticks = 0, next_tick_ns = now_ns() + TICK_NS; !result.limit;) {
        /* Waking us would cost a program that flushes every line dearly, so a trickle waits for the tick. */
        struct timespec timeout = {0, larger(0, next_tick_ns - now_ns())};
        CHECK(ppoll(events, flooding ? 4 : 2, &timeout, NULL), "the program");
        int64_t time_ns = now_ns(), gap_ns = time_ns - started_ns - result.wall_ns;
        if (gap_ns > FROZEN_NS)
            result.paused_ns += gap_ns;
        result.wall_ns = time_ns - started_ns;
        if ((events[0].revents && has_ended(running)) || (result.was_told_to_kill = events[1].revents))
            break;
        flooding = drain_output(output);
        if (time_ns < next_tick_ns)
            continue;
        next_tick_ns = time_ns + TICK_NS;
        result.limit = poll_usage(&result, request, output);
        if (!result.limit && ++ticks % TICKS_PER_FOLDER_CHECK == 0) {
            result.limit = folder_limit_passed(folder, request);
            result.disk_was_full |= disk_is_full(folder);
        }
    }
    if (result.wall_ns > BRIEF_NS)
        result.waited_ns = larger(result.waited_ns, time_waited_ns());
    kill_and_reap(&result);
    while (drain_output(output))
        ;
    if (!result.limit)
        result.limit = limit_passed(&result, request, output);
    result.folder_is_clean = is_clean(folder);
    if (!result.limit && !result.folder_is_clean)
        result.limit = folder_limit_passed(folder, request);
    result.stdout_bytes = output->stdout_bytes;
    return result;
}
