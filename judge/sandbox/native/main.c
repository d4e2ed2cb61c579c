/* Reads the arguments, then serves requests until the judge goes away. */
#include "launcher.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum { MAX_REQUEST_BYTES = 1 << 17, MAX_STRINGS = 4096 };

static struct config config;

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

union descriptors {
    struct cmsghdr header;
    char space[CMSG_SPACE((3 + MAX_FIFOS) * sizeof(int))];
};

static void send_folder(int folder) {
    union descriptors control = {.header = {.cmsg_len = CMSG_LEN(sizeof folder),
                                            .cmsg_level = SOL_SOCKET,
                                            .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &folder, sizeof folder);
    struct iovec part = {&(char){FIRST_BYTE_OF_REPLY}, 1};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_SPACE(sizeof folder)};
    CHECK(sendmsg(CONTROL_SOCKET, &message, MSG_NOSIGNAL), "the working folder");
}

static char *split_strings(char *text, int64_t count, char **strings) {
    errno = E2BIG;
    if (count >= MAX_STRINGS)
        fail("exec", "the arguments");
    for (int64_t i = 0; i < count; i++, text += strlen(text) + 1)
        strings[i] = text;
    strings[count] = NULL;
    return text;
}

static void run(const struct request *request, char *text, struct cmsghdr *sent, int folder) {
    int descriptors[2];
    size_t stderr_bytes = request->gives_stderr ? sizeof(int) : 0;
    size_t fifo_bytes = sent->cmsg_len - CMSG_LEN(sizeof descriptors) - stderr_bytes;
    struct fifos fifos = {.count = fifo_bytes / sizeof(int)};
    memcpy(descriptors, CMSG_DATA(sent), sizeof descriptors);
    memcpy(fifos.descriptors, CMSG_DATA(sent) + sizeof descriptors, fifo_bytes);

    static char *argv[MAX_STRINGS], *envp[MAX_STRINGS];
    split_strings(split_strings(text, request->argc, argv), request->envc, envp);

    struct output output;
    int streams[3] = {descriptors[0]};
    open_output(&output, descriptors[1], request->capture, streams);
    int captured_stderr = streams[2];
    if (request->gives_stderr)
        memcpy(&streams[2], CMSG_DATA(sent) + sizeof descriptors + fifo_bytes, sizeof(int));
    int64_t started_ns = now_ns();
    pid_t program = spawn(&config, request, argv, envp, streams, &fifos, folder);
    for (int i = 0; i < fifos.count; i++)
        close(fifos.descriptors[i]);
    close(streams[0]);
    if (request->gives_stderr)
        close(streams[2]);
    if (!request->capture)
        close(streams[1]); /* The other side of a dialogue must see it when the program closes its end. */
    struct result result = watch(program, started_ns, request, &output, folder);
    if (request->capture)
        close(streams[1]); /* Held until now, so that polling never spins on a pipe without a writer. */
    close(captured_stderr);
    send_result(&result, &output);
}

static _Noreturn void serve(void) {
    static char text[MAX_REQUEST_BYTES + 1];
    int folder = -1;
    for (;;) {
        struct request request;
        union descriptors control;
        struct iovec parts[] = {{&request, sizeof request}, {text, MAX_REQUEST_BYTES}};
        struct msghdr message = {
            .msg_iov = parts, .msg_iovlen = 2, .msg_control = &control, .msg_controllen = sizeof control};
        if (recvmsg(CONTROL_SOCKET, &message, MSG_CMSG_CLOEXEC) <= 0)
            leave(0);
        errno = E2BIG;
        if (message.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
            fail("recvmsg", "the request");

        if (request.kind == FRESH_FOLDER) {
            if (folder >= 0)
                close(folder);
            folder = fresh_folder(&config, &request);
            send_folder(folder);
        } else if (request.kind == RUN) {
            run(&request, text, &control.header, folder);
        } /* A KILL has done its work by waking watch(). */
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
