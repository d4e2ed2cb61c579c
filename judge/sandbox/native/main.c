/* Reads the arguments, then serves requests until the judge goes away. */
#include "launcher.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

static struct config config;
static int folder = -1; /* The working folder, while it is fit for a run. */
static struct fifos fifos;

static _Noreturn void leave(int status) {
    static bool leaving;
    if (!leaving) {
        leaving = true;
        kill_program();
        remove_folder(&config);
    }
    _exit(status);
}

void fail(const char *action, const char *subject) {
    char text[1024];
    snprintf(text, sizeof text, "%c%.*s (%s): %s", FIRST_BYTE_OF_ERROR, (int)strcspn(action, "("), action,
             subject, strerror(errno));
    send(CONTROL_SOCKET, text, strlen(text), MSG_NOSIGNAL);
    leave(1);
}

static struct sock_fprog read_filter(const char *path) {
    size_t most = BPF_MAXINSNS * sizeof(struct sock_filter);
    struct sock_filter *instructions = malloc(most);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 || !instructions ? -1 : read(file, instructions, most);
    if (size <= 0)
        fail("read", path);
    close(file);
    return (struct sock_fprog){size / sizeof *instructions, instructions};
}

/* A low `ulimit` in the judge's shell must not become a contestant's crash. */
static void lift_inherited_limits(void) {
    static const int resources[] = {RLIMIT_AS,    RLIMIT_CPU,   RLIMIT_DATA,  RLIMIT_FSIZE,
                                    RLIMIT_NPROC, RLIMIT_STACK, RLIMIT_NOFILE};
    for (size_t i = 0; i < sizeof resources / sizeof *resources; i++) {
        struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
        if (setrlimit(resources[i], &limit) == 0 || getrlimit(resources[i], &limit) < 0)
            continue;
        limit.rlim_cur = limit.rlim_max;
        setrlimit(resources[i], &limit);
    }
}

static void send_folder(void) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof folder)];
    } control = {{.cmsg_len = CMSG_LEN(sizeof folder), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &folder, sizeof folder);
    struct iovec part = {&(char){FIRST_BYTE_OF_REPLY}, 1};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    CHECK(sendmsg(CONTROL_SOCKET, &message, MSG_NOSIGNAL), "the working folder");
}

static const struct message *take_message(void) {
    static struct message message;
    ssize_t size = receive(&message, 0);
    if (size < 0)
        fail("recvmsg", "the request");
    if (size == 0)
        leave(0);
    return &message;
}

static void drop_folder(void) {
    close(folder);
    folder = -1;
    detach_folder(&config);
}

static void replace_folder(const struct message *message) {
    if (folder >= 0)
        drop_folder();
    folder = fresh_folder(&config, &message->request);
    fifos.count = message->descriptor_count;
    memcpy(fifos.descriptors, message->descriptors, fifos.count * sizeof(int));
    send_folder();
}

/* The program has started on the request that is still queued. */
static void see_through(pid_t program, int64_t started_ns, struct output *output) {
    adopt(program);
    const struct message *message = take_message();
    /* The other side of a dialogue must see it when the program closes its end. */
    for (int i = 0; i < message->descriptor_count; i++)
        if (i == STDOUT_FILENO && message->request.capture)
            capture_stdout(output, message->descriptors[i]);
        else
            close(message->descriptors[i]);
    while (fifos.count > 0)
        close(fifos.descriptors[--fifos.count]);
    struct result result = watch(started_ns, &message->request, output, folder);
    send_result(&result, output);
    if (!result.folder_is_clean)
        drop_folder();
}

/* Returns whether a RUN came while the child waited for one. */
static bool offer_run(void) {
    struct output output;
    int64_t started_ns;
    open_output(&output);
    pid_t program = spawn(&config, &output, &fifos, folder, &started_ns);
    if (program)
        see_through(program, started_ns, &output);
    close_output(&output);
    return program;
}

static _Noreturn void serve(void) {
    for (;;) {
        if (folder >= 0 && (offer_run() || is_run_next(-1)))
            continue;
        const struct message *message = take_message();
        errno = EPROTO;
        if (message->request.kind == RUN)
            fail("exec", "without a fresh folder");
        if (message->request.kind == FRESH_FOLDER)
            replace_folder(message);
        /* A KILL has done its work by waking watch(). */
    }
}

int main(int argc, char **argv) {
    if (argc < 10 || argc % 3 != 1) {
        fputs("This program is started by judgebox, and is of no use alone.\n", stderr);
        return 2;
    }
    config = (struct config){.namespaces = strcmp(argv[1], "namespaces") == 0,
                             .uid = strtoul(argv[2], NULL, 10),
                             .id_map = argv[3],
                             .group_map = argv[4],
                             .stage = argv[5],
                             .folder = argv[6],
                             .pid_placeholder = strtoul(argv[9], NULL, 10),
                             .steps = argv + 10};
    config.own_filter = read_filter(argv[7]);
    config.run_filter = read_filter(argv[8]);
    lift_inherited_limits();
    umask(022);
    if (config.namespaces)
        enter_jail(&config);
    CHECK(prctl(PR_SET_DUMPABLE, 0), "the launcher");
    prepare_watching(&config);
    prepare_confinement(&config);
    serve();
}
