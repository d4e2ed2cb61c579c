/* The launcher runs untrusted programs, one at a time, for the judge that started it.
 *
 *   judge (Python)
 *     `- launcher            in the `namespaces` tier only a parent: writes the id maps, then waits
 *          `- launcher       pid 1 of new user, mount, pid, network, IPC and UTS namespaces
 *               `- program   one for each run, in a process group that it cannot leave
 *
 * All policy comes from the judge: the arguments say what is visible and name the seccomp filters, and
 * each request on the socket (standard input) carries a command and its limits (request.c). The
 * namespaces are set up once (jail.c). For each run the launcher vforks a child, which confines itself,
 * looks at the request and executes the program (confine.c). It does so as soon as a working folder is
 * ready, so that the child is confined by the time that the judge asks. The launcher then collects the
 * output (output.c) and polls what the program uses (usage.c, folder.c) until it ends or passes a limit,
 * kills and reaps the whole group (watch.c), and replies with measurements. Verdicts are the judge's
 * business. When the socket closes, as it does however the judge dies, the launcher kills the program,
 * removes the working folder and exits.
 *
 * The structures and numbers here are mirrored in ../launcher.py. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CONTROL_SOCKET = STDIN_FILENO, INLINE_BYTES = 1 << 16, STDERR_PART_BYTES = 1 << 14 };
enum { OPEN_FILES = 256, FIRST_FIFO = 100, MAX_FIFOS = 128 };
enum { MAX_TEXT_BYTES = 1 << 17, MAX_STRINGS = 4096 };

enum request_kind { FRESH_FOLDER = 1, RUN, KILL };
enum limit {
    NO_LIMIT, CPU_LIMIT, WALL_LIMIT, MEMORY_LIMIT, OUTPUT_LIMIT, FILES_LIMIT, ENTRIES_LIMIT, TASKS_LIMIT
};
enum { FIRST_BYTE_OF_ERROR = '!', FIRST_BYTE_OF_REPLY = '=' };

struct request {
    int64_t kind, argc, envc;
    int64_t cpu_ns, wall_ns, memory_kib, output_bytes, folder_bytes, folder_entries, tasks;
    int64_t capture; /* If not 0, the second descriptor is a file for output past INLINE_BYTES. */
    int64_t stderr_counts; /* If not 0, stderr counts as output too. */
    int64_t stack_kib; /* If 0, the stack may use all the memory. */
};

/* FRESH_FOLDER comes with the descriptors of any FIFOs. RUN comes with stdin, stdout and perhaps stderr,
 * and with the strings of argv and envp. */
struct message {
    struct request request;
    int descriptor_count, descriptors[MAX_FIFOS];
    char text[MAX_TEXT_BYTES + 1];
};

/* Followed by stdout, if it is at most INLINE_BYTES long, and then by stderr. */
struct result {
    int64_t wait_status, limit, cpu_ns, wall_ns, memory_kib, stdout_bytes;
    int64_t waited_ns, paused_ns; /* For a core; and stopped, frozen or waiting for a disk. */
    int64_t was_told_to_kill, disk_was_full;
    int64_t folder_is_clean; /* As empty and as open as it was made, so that it can serve the next run. */
};

struct config {
    bool namespaces;
    uid_t uid; /* The user and group that programs run as, or 0 to stay who we are. */
    const char *id_map, *group_map;
    const char *stage; /* An empty folder, where the new root is put together. */
    const char *folder;
    struct sock_fprog own_filter, run_filter; /* Programs are under both: see ../syscalls.py. */
    uint32_t pid_placeholder; /* The constant in run_filter that stands for the program's own pid. */
    char **steps;             /* Triples of verb, path and argument, up to a NULL. */
};

/* O_PATH descriptors, which the program gets from FIRST_FIFO on, and opens through /proc/self/fd. So it
 * meets another program there, and yet sees no folder of theirs. */
struct fifos {
    int count, descriptors[MAX_FIFOS];
};

struct output {
    int stdout_pipe, stderr_pipe, spool;
    int stdout_end, stderr_end; /* The ends that the program writes to. */
    int64_t stdout_bytes, stderr_bytes;
};

struct usage {
    int64_t cpu_ns, memory_kib, tasks;
    bool is_paused;
};

/* main.c */
_Noreturn void fail(const char *action, const char *subject);
#define CHECK(call, subject) ((call) < 0 ? fail(#call, subject) : (void)0)

/* request.c */
ssize_t receive(struct message *message, int flags);
bool is_run_next(int patience_ms);
int split_command(struct message *message, char **argv, char **envp);

/* jail.c */
void enter_jail(const struct config *config);

/* folder.c */
int fresh_folder(const struct config *config, const struct request *request);
enum limit folder_limit_passed(int folder, const struct request *request);
bool is_clean(int folder);
bool disk_is_full(int folder);
void detach_folder(const struct config *config);
void remove_folder(const struct config *config);

/* confine.c */
void prepare_confinement(const struct config *config);
pid_t spawn(const struct config *config, const struct output *output, const struct fifos *fifos, int folder,
            int64_t *started_ns);

/* output.c */
void open_output(struct output *output);
void capture_stdout(struct output *output, int spool);
void close_output(const struct output *output);
bool drain_output(struct output *output);
void send_result(const struct result *result, const struct output *output);

/* usage.c */
void reset_usage(pid_t program);
struct usage measure(void);
int64_t time_waited_ns(void);
int64_t hoarded_sockets_kib(void);

/* watch.c */
void prepare_watching(const struct config *config);
int64_t now_ns(void);
void adopt(pid_t program);
struct result watch(int64_t started_ns, const struct request *request, struct output *output, int folder);
void kill_program(void);
