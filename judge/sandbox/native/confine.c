/* What the child does between vfork and exec: Landlock, an unprivileged user, seccomp, limits. */
#include "launcher.h"

#include <linux/capability.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>

/* Landlock's interface, spelled out for the sake of older headers. */
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_DIR = 8, REFER = 1 << 13, TRUNCATE = 1 << 14 };
enum { VERSION_1_RIGHTS = (1 << 13) - 1, TCP_RIGHTS = 3, SOCKET_AND_SIGNAL_SCOPES = 3 };
struct ruleset {
    uint64_t files, network, scopes;
};
struct __attribute__((packed)) rule {
    uint64_t rights;
    int32_t descriptor;
};

enum { STACK_MARGIN_BYTES = 64 << 20 };
/* How long a child waits to be needed. Meanwhile the launcher, held in vfork, counts towards the load. */
enum { PATIENCE_MS = 20 };

static struct ruleset handled;
static struct rule *rules;
static size_t rule_count;
static int search_capability = -1;

/* The child shares our memory, which is how it tells us of its start or of a failure. */
static volatile int64_t child_started_ns;
static char *argv[MAX_STRINGS], *envp[MAX_STRINGS];
static const char *volatile failed_action;
static volatile int failed_errno;

static void insist(long status, const char *action) {
    if (status < 0) {
        failed_action = action;
        failed_errno = errno;
        _exit(127);
    }
}

static uint64_t rights_of(const char *verb) {
    if (strcmp(verb, "read") == 0)
        return EXECUTE | READ_FILE | READ_DIR;
    if (strcmp(verb, "list") == 0)
        return READ_DIR;
    return strcmp(verb, "write") == 0 ? READ_FILE | WRITE_FILE | TRUNCATE : 0;
}

static void prepare_landlock(const struct config *config) {
    long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
    if (version < 1 && !config->namespaces)
        fail("landlock", "the kernel");
    if (version < 1)
        return;
    handled.files = VERSION_1_RIGHTS | (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0);
    handled.network = version >= 4 ? TCP_RIGHTS : 0;
    handled.scopes = version >= 6 ? SOCKET_AND_SIGNAL_SCOPES : 0;

    for (char **step = config->steps; *step; step += 3) {
        uint64_t rights = rights_of(step[0]) & handled.files;
        if (!rights)
            continue;
        struct stat status;
        int descriptor = open(step[1], O_PATH | O_CLOEXEC);
        if (descriptor < 0 && (errno == ENOENT || errno == EACCES))
            continue;
        if (descriptor < 0 || fstat(descriptor, &status) < 0)
            fail("open", step[1]);
        if (!(rules = realloc(rules, (rule_count + 1) * sizeof *rules)))
            fail("realloc", step[1]);
        rules[rule_count++] = (struct rule){S_ISDIR(status.st_mode) ? rights : rights & ~READ_DIR, descriptor};
    }
}

/* Without mounts, an unprivileged user could not reach the cache or an interpreter in root's home. It
 * keeps one capability to pass through such folders, and Landlock alone decides what it may open. */
static void choose_search_capability(void) {
    struct __user_cap_data_struct held[2];
    CHECK(syscall(SYS_capget, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, held),
          "capabilities");
    bool can_search = held[0].permitted & (1 << CAP_DAC_READ_SEARCH);
    search_capability = can_search ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
    CHECK(prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP), "capabilities");
}

void prepare_confinement(const struct config *config) {
    prepare_landlock(config);
    if (config->uid && syscall(SYS_setgroups, 0, NULL) < 0)
        fail("setgroups", "the launcher");
    if (config->uid && !config->namespaces)
        choose_search_capability();
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "the launcher");
    /* From here on, a call that ../syscalls.py does not list fails for the launcher too. */
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &config->own_filter), "seccomp");
}

static void set_limit(int resource, rlim_t value) {
    struct rlimit limit = {value, value};
    if (setrlimit(resource, &limit) < 0 && errno != EPERM) /* EPERM: it is lower already. */
        insist(-1, "setrlimit");
}

/* Only the soft limit, since programs often raise it themselves. Each thread reserves a stack of this
 * size, which the kernel refuses if it nears the machine's memory. */
static void set_stack_limit(rlim_t wanted, const struct sysinfo *system) {
    struct rlimit limit;
    insist(getrlimit(RLIMIT_STACK, &limit), "getrlimit");
    rlim_t most = (rlim_t)system->totalram * system->mem_unit / 4 * 3;
    most = most < limit.rlim_max ? most : limit.rlim_max;
    limit.rlim_cur = wanted < most ? wanted : most;
    insist(setrlimit(RLIMIT_STACK, &limit), "setrlimit");
}

/* But for the stack and the files these are backstops: watch.c acts first. */
static void set_limits(const struct request *request) {
    struct sysinfo system;
    insist(sysinfo(&system), "sysinfo");
    set_limit(RLIMIT_NPROC, system.procs + 2 * request->tasks); /* It counts all of a user's tasks. */
    set_limit(RLIMIT_CPU, request->cpu_ns / 1000000000 + 2);
    rlim_t all_memory = request->memory_kib * 1024 + STACK_MARGIN_BYTES;
    set_stack_limit(request->stack_kib ? (rlim_t)request->stack_kib * 1024 : all_memory, &system);
    set_limit(RLIMIT_FSIZE, request->folder_bytes + 1);
    set_limit(RLIMIT_NOFILE, OPEN_FILES);
    set_limit(RLIMIT_CORE, 0);
}

static void drop_privileges(const struct config *config) {
    if (config->uid) {
        insist(syscall(SYS_setresgid, config->uid, config->uid, config->uid), "setresgid");
        insist(syscall(SYS_setresuid, config->uid, config->uid, config->uid), "setresuid");
    }
    uint32_t kept = search_capability < 0 ? 0 : 1u << search_capability;
    struct __user_cap_data_struct sets[2] = {{kept, kept, kept}};
    insist(syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, sets),
           "capset");
    if (kept)
        insist(prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, search_capability, 0, 0), "capset");
}

static void allow(int ruleset, struct rule rule) {
    insist(syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0), "landlock_add_rule");
}

static void restrict_files(const struct config *config, const struct fifos *fifos, int folder) {
    int ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    insist(ruleset, "landlock_create_ruleset");
    for (size_t i = 0; i < rule_count; i++)
        allow(ruleset, rules[i]);
    allow(ruleset, (struct rule){handled.files, folder});
    for (int i = 0; i < fifos->count; i++)
        allow(ruleset, (struct rule){rights_of("write") & handled.files, fifos->descriptors[i]});
    if (!config->namespaces) /* The rest of /proc would show other processes' command lines. */
        allow(ruleset, (struct rule){READ_FILE | READ_DIR, open("/proc/self", O_PATH | O_CLOEXEC)});
    insist(syscall(RESTRICT_SELF, ruleset, 0), "landlock_restrict_self");
}

static void pass_fifos(const struct fifos *fifos) {
    int moved[MAX_FIFOS]; /* First out of the way, since one may lie where another belongs. */
    for (int i = 0; i < fifos->count; i++)
        insist(moved[i] = fcntl(fifos->descriptors[i], F_DUPFD_CLOEXEC, FIRST_FIFO + fifos->count), "dup");
    for (int i = 0; i < fifos->count; i++)
        insist(dup2(moved[i], FIRST_FIFO + i), "dup2");
}

static void restrict_calls(const struct config *config) {
    static struct sock_filter instructions[BPF_MAXINSNS];
    uint32_t pid = syscall(SYS_getpid);
    for (size_t i = 0; i < config->run_filter.len; i++) {
        instructions[i] = config->run_filter.filter[i];
        if (instructions[i].k == config->pid_placeholder)
            instructions[i].k = pid;
    }
    struct sock_fprog filter = {config->run_filter.len, instructions};
    insist(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), "seccomp");
}

/* All that does not depend on the request. */
static void confine(const struct config *config, const struct fifos *fifos, int folder) {
    insist(setpgid(0, 0), "setpgid");
    insist(fchdir(folder), "fchdir");
    if (handled.files)
        restrict_files(config, fifos, folder);
    drop_privileges(config);
    insist(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
    restrict_calls(config);
}

/* The wall clock is taken to have run for as long as the CPU clock has, and not while the child waited. */
static int64_t start_of_run_ns(void) {
    struct timespec used;
    insist(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used), "clock_gettime");
    return now_ns() - used.tv_sec * 1000000000LL - used.tv_nsec;
}

static _Noreturn void become_program(const struct output *output, const struct fifos *fifos) {
    static struct message message;
    ssize_t size = receive(&message, MSG_PEEK); /* The launcher needs it too. */
    insist(size > 0 ? 0 : -1, "recvmsg");
    insist(split_command(&message, argv, envp), "exec");
    child_started_ns = start_of_run_ns();

    const int *given = message.descriptors;
    insist(dup2(given[0], STDIN_FILENO), "dup2"); /* In place of the control socket. */
    insist(dup2(message.request.capture ? output->stdout_end : given[1], STDOUT_FILENO), "dup2");
    insist(dup2(message.descriptor_count > 2 ? given[2] : output->stderr_end, STDERR_FILENO), "dup2");
    pass_fifos(fifos);
    set_limits(&message.request);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    insist(execve(argv[0], argv, envp), "exec");
    _exit(127);
}

/* Returns the program, whose RUN is still queued; or 0 if another request came first, or none soon. */
pid_t spawn(const struct config *config, const struct output *output, const struct fifos *fifos, int folder,
            int64_t *started_ns) {
    child_started_ns = 0;
    pid_t child = vfork();
    if (child == 0) {
        confine(config, fifos, folder);
        if (is_run_next(PATIENCE_MS))
            become_program(output, fifos);
        _exit(0);
    }
    if (child < 0)
        fail("vfork", "the program");
    if (failed_action) {
        errno = failed_errno;
        fail(failed_action, child_started_ns ? argv[0] : "the program");
    }
    if ((*started_ns = child_started_ns))
        return child;
    int status;
    CHECK(waitpid(child, &status, 0), "the program");
    errno = EINTR;
    if (status != 0)
        fail("exec", "its process was killed before");
    return 0;
}
