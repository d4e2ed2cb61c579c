/* Reads the judge's requests. The launcher's child uses this too, so errors are only returned. */
#include "launcher.h"

#include <poll.h>
#include <sys/socket.h>

/* Returns 0 if the judge has gone. With MSG_PEEK the message stays queued, and its descriptors are copies. */
ssize_t receive(struct message *message, int flags) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof message->descriptors)];
    } control;
    struct iovec parts[] = {{&message->request, sizeof message->request}, {message->text, MAX_TEXT_BYTES}};
    struct msghdr whole = {
        .msg_iov = parts, .msg_iovlen = 2, .msg_control = &control, .msg_controllen = sizeof control};
    ssize_t size = recvmsg(CONTROL_SOCKET, &whole, flags | MSG_CMSG_CLOEXEC);
    if (size <= 0)
        return 0;
    errno = E2BIG;
    if (whole.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
        return -1;
    size_t descriptor_bytes = whole.msg_controllen ? control.header.cmsg_len - CMSG_LEN(0) : 0;
    memcpy(message->descriptors, CMSG_DATA(&control.header), descriptor_bytes);
    message->descriptor_count = descriptor_bytes / sizeof(int);
    return size;
}

/* Waits so long for a request, or with -1 for ever, and leaves it queued. */
bool is_run_next(int patience_ms) {
    int64_t kind = 0;
    if (poll(&(struct pollfd){.fd = CONTROL_SOCKET, .events = POLLIN}, 1, patience_ms) > 0)
        recv(CONTROL_SOCKET, &kind, sizeof kind, MSG_PEEK);
    return kind == RUN;
}

static char *split_strings(char *text, int64_t count, char **strings) {
    for (int64_t i = 0; i < count; i++, text += strlen(text) + 1)
        strings[i] = text;
    strings[count] = NULL;
    return text;
}

/* `argv` and `envp` have room for MAX_STRINGS each. */
int split_command(struct message *message, char **argv, char **envp) {
    errno = E2BIG;
    if (message->request.argc >= MAX_STRINGS || message->request.envc >= MAX_STRINGS)
        return -1;
    split_strings(split_strings(message->text, message->request.argc, argv), message->request.envc, envp);
    return 0;
}
