/* Measures running processes through /proc and their CPU clocks. */
#include "launcher.h"

#include <dirent.h>
#include <time.h>

enum { MAX_PROCESSES = 1024, FULL_SOCKET_KIB = 256 };

/* The kernel forgets the CPU time of a child that nobody waits for, so we keep our own books. */
static struct process {
    pid_t pid;
    int64_t cpu_ns;
} processes[MAX_PROCESSES];
static size_t process_count;
static int64_t departed_cpu_ns;

static const char *read_task_file(pid_t pid, pid_t task, const char *name) {
    static char text[1 << 14];
    char path[96];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, task, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

static int64_t field(const char *status, const char *name) {
    const char *found = strstr(status, name);
    return found ? strtoll(found + strlen(name), NULL, 10) : 0;
}

static int64_t memory_kib(const char *status) {
    return field(status, "\nVmRSS:") + field(status, "\nVmSwap:") + field(status, "\nVmPTE:");
}

static void remember(pid_t pid) {
    for (size_t i = 0; i < process_count; i++)
        if (processes[i].pid == pid)
            return;
    if (process_count < MAX_PROCESSES)
        processes[process_count++] = (struct process){pid, 0};
}

static void remember_children(pid_t pid, pid_t task) {
    char *rest = (char *)read_task_file(pid, task, "children");
    for (pid_t child; (child = strtol(rest, &rest, 10)) > 0;)
        remember(child);
}

static void add_process(pid_t pid, struct usage *usage) {
    const char *status = read_task_file(pid, pid, "status");
    int64_t memory = memory_kib(status), threads = field(status, "\nThreads:");
    usage->is_paused |= strstr(status, "\nState:\tT") || strstr(status, "\nState:\tD");
    remember_children(pid, pid);

    /* Any thread may have children; and once the first thread has left, only the others show the memory. */
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *tasks = threads > 1 ? opendir(path) : NULL;
    for (struct dirent *entry; tasks && (entry = readdir(tasks));) {
        pid_t task = atoi(entry->d_name);
        if (task <= 0 || task == pid)
            continue;
        if (memory == 0)
            memory = memory_kib(read_task_file(pid, task, "status"));
        remember_children(pid, task);
    }
    if (tasks)
        closedir(tasks);
    usage->memory_kib += memory;
    usage->tasks += threads;
}

static bool read_cpu_clock(struct process *process) {
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(process->pid, &clock) != 0 || clock_gettime(clock, &time) < 0)
        return false;
    process->cpu_ns = time.tv_sec * 1000000000LL + time.tv_nsec;
    return true;
}

void reset_usage(pid_t program) {
    process_count = departed_cpu_ns = 0;
    remember(program);
}

struct usage measure(void) {
    struct usage usage = {0};
    remember_children(getpid(), getpid()); /* Orphans become ours. */
    for (size_t i = 0; i < process_count;) {
        if (read_cpu_clock(&processes[i])) {
            usage.cpu_ns += processes[i].cpu_ns;
            add_process(processes[i++].pid, &usage);
        } else {
            departed_cpu_ns += processes[i].cpu_ns;
            processes[i] = processes[--process_count];
        }
    }
    usage.cpu_ns += departed_cpu_ns;
    return usage;
}

/* Threads can keep more sockets alive than a process may have open, and what lies unread in them is in
 * nobody's resident set. So each further one in our network namespace is taken to be full. */
int64_t hoarded_sockets_kib(void) {
    int64_t sockets = field(read_task_file(getpid(), getpid(), "net/sockstat"), "sockets: used");
    return sockets > OPEN_FILES ? (sockets - OPEN_FILES) * FULL_SOCKET_KIB : 0;
}

/* The longest that any live thread has waited for a core. */
int64_t time_waited_ns(void) {
    long long longest = 0, waited;
    for (size_t i = 0; i < process_count; i++) {
        char path[32];
        snprintf(path, sizeof path, "/proc/%d/task", processes[i].pid);
        DIR *tasks = opendir(path);
        for (struct dirent *entry; tasks && (entry = readdir(tasks));) {
            const char *times = read_task_file(processes[i].pid, atoi(entry->d_name), "schedstat");
            if (sscanf(times, "%*s %lld", &waited) == 1 && waited > longest)
                longest = waited;
        }
        if (tasks)
            closedir(tasks);
    }
    return longest;
}
