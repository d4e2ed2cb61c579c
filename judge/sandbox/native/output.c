/* Collects a program's output through pipes, in constant memory. */
#include "launcher.h"

#include <sys/socket.h>

enum { PIPE_BYTES = 1 << 20, SMALLEST_PIPE_BYTES = 1 << 16 };

static char stdout_start[INLINE_BYTES];
static char stderr_start[STDERR_PART_BYTES], stderr_ring[STDERR_PART_BYTES];

/* Returns the end that we read. */
static int open_pipe(int *program_end) {
    int ends[2];
    CHECK(pipe2(ends, O_CLOEXEC), "output");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fchmod(ends[1], 0666); /* So that another user can open it as /dev/stdout. */
    *program_end = ends[1];
    return ends[0];
}

/* We hold the program's ends too, so that polling never spins on a pipe without a writer. */
void open_output(struct output *output) {
    *output = (struct output){.spool = -1};
    output->stdout_pipe = open_pipe(&output->stdout_end);
    output->stderr_pipe = open_pipe(&output->stderr_end);
}

void capture_stdout(struct output *output, int spool) {
    output->spool = spool;
    fcntl(output->stdout_pipe, F_SETPIPE_SZ, PIPE_BYTES);
}

void close_output(const struct output *output) {
    close(output->stdout_pipe);
    close(output->stdout_end);
    close(output->stderr_pipe);
    close(output->stderr_end);
    if (output->spool >= 0)
        close(output->spool);
}

static void spool(const struct output *output, const char *data, size_t size) {
    for (ssize_t written; size > 0; data += written, size -= written)
        if ((written = write(output->spool, data, size)) < 0)
            fail("write", "the program's output");
}

static void keep_stdout(struct output *output, const char *data, size_t size) {
    if (output->stdout_bytes + size <= INLINE_BYTES) {
        memcpy(stdout_start + output->stdout_bytes, data, size);
    } else {
        if (output->stdout_bytes <= INLINE_BYTES)
            spool(output, stdout_start, output->stdout_bytes);
        spool(output, data, size);
    }
    output->stdout_bytes += size;
}

static void keep_stderr(struct output *output, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++, output->stderr_bytes++) {
        char *part = output->stderr_bytes < STDERR_PART_BYTES ? stderr_start : stderr_ring;
        part[output->stderr_bytes % STDERR_PART_BYTES] = data[i];
    }
}

static size_t drain(struct output *output, int source, void keep(struct output *, const char *, size_t)) {
    static char buffer[SMALLEST_PIPE_BYTES];
    size_t total = 0;
    for (ssize_t size; total < PIPE_BYTES;) {
        if ((size = read(source, buffer, sizeof buffer)) <= 0)
            break;
        keep(output, buffer, size);
        total += size;
        if (size < (ssize_t)sizeof buffer)
            break;
    }
    return total;
}

/* Takes up to one pipeful from each. Returns whether so much came that the program may be kept waiting. */
bool drain_output(struct output *output) {
    size_t total = drain(output, output->stdout_pipe, keep_stdout);
    return total + drain(output, output->stderr_pipe, keep_stderr) >= 4096;
}

void send_result(const struct result *result, const struct output *output) {
    static char gap[] = "\n[...]\n";
    size_t total = output->stderr_bytes, oldest = total % STDERR_PART_BYTES;
    bool filled = total >= STDERR_PART_BYTES, wrapped = total >= 2 * STDERR_PART_BYTES;
    struct iovec parts[] = {
        {&(char){FIRST_BYTE_OF_REPLY}, 1},
        {(void *)result, sizeof *result},
        {stdout_start, output->stdout_bytes <= INLINE_BYTES ? output->stdout_bytes : 0},
        {stderr_start, filled ? STDERR_PART_BYTES : total},
        {gap, total > 2 * STDERR_PART_BYTES ? strlen(gap) : 0},
        {stderr_ring + oldest, wrapped ? STDERR_PART_BYTES - oldest : 0},
        {stderr_ring, filled ? oldest : 0},
    };
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = sizeof parts / sizeof *parts};
    CHECK(sendmsg(CONTROL_SOCKET, &message, MSG_NOSIGNAL), "the result");
}
