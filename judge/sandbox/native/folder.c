/* The working folder: a tmpfs of its own with namespaces, and otherwise a folder that we empty. */
#include "launcher.h"

#include <dirent.h>
#include <sys/mount.h>
#include <sys/statvfs.h>

enum { MAX_DEPTH = 32, SLACK_BYTES = 1 << 16, LEAST_FREE_BYTES = 1 << 18 };

static DIR *open_entries(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

static const char *next_name(DIR *entries) {
    for (struct dirent *entry; (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* Folders that lie too deep are moved to the top, for the next pass. Returns whether anything changed. */
static bool remove_entries(int top, DIR *entries, int depth) {
    static unsigned long moved;
    bool changed = false;
    int folder = dirfd(entries);
    for (const char *name; (name = next_name(entries));) {
        if (unlinkat(folder, name, 0) == 0) {
            changed = true;
        } else if (errno == EISDIR) {
            fchmodat(folder, name, 0700, 0);
            DIR *inner = depth < MAX_DEPTH ? open_entries(folder, name) : NULL;
            if (inner) {
                changed |= remove_entries(top, inner, depth + 1);
                closedir(inner);
                changed |= unlinkat(folder, name, AT_REMOVEDIR) == 0;
            } else if (depth == MAX_DEPTH) {
                char new_name[32];
                do
                    snprintf(new_name, sizeof new_name, "deep-%lu", moved++);
                while (faccessat(top, new_name, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
                changed |= renameat(folder, name, top, new_name) == 0;
            }
        }
    }
    return changed;
}

void remove_folder(const struct config *config) {
    DIR *entries = config->namespaces ? NULL : open_entries(AT_FDCWD, config->folder);
    if (!entries)
        return;
    while (remove_entries(dirfd(entries), entries, 0))
        rewinddir(entries);
    closedir(entries);
    rmdir(config->folder);
}

/* Whoever holds the folder open can still read it. */
void detach_folder(const struct config *config) {
    if (config->namespaces)
        umount2(config->folder, MNT_DETACH);
}

int fresh_folder(const struct config *config, const struct request *request) {
    if (config->namespaces) {
        /* A little more than the limit fits, so that passing the limit shows. */
        char options[96];
        snprintf(options, sizeof options, "mode=777,size=%lld,nr_inodes=%lld",
                 (long long)request->folder_bytes + SLACK_BYTES, (long long)request->folder_entries + 2);
        CHECK(mount("box", config->folder, "tmpfs", MS_NOSUID | MS_NODEV, options), config->folder);
    } else {
        remove_folder(config);
        CHECK(mkdir(config->folder, 0700), config->folder);
        CHECK(chmod(config->folder, 0777), config->folder);
    }
    int folder = open(config->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        fail("open", config->folder);
    return folder;
}

/* Takes what the folder holds from the allowances. A folder that cannot be measured is over. */
static bool overdraws(int parent, const char *name, int depth, int64_t *bytes, int64_t *count) {
    DIR *entries = open_entries(parent, name);
    if (!entries)
        return errno == EACCES;
    bool over = depth > MAX_DEPTH;
    while (!over && (name = next_name(entries))) {
        struct stat status;
        if (fstatat(dirfd(entries), name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            continue;
        *bytes -= S_ISREG(status.st_mode) ? status.st_size : 0;
        over = *bytes < 0 || --*count < 0 ||
               (S_ISDIR(status.st_mode) && overdraws(dirfd(entries), name, depth + 1, bytes, count));
    }
    closedir(entries);
    return over;
}

enum limit folder_limit_passed(int folder, const struct request *request) {
    int64_t bytes = request->folder_bytes, count = request->folder_entries;
    if (!overdraws(folder, ".", 0, &bytes, &count))
        return NO_LIMIT;
    return bytes < 0 ? FILES_LIMIT : ENTRIES_LIMIT;
}

bool is_clean(int folder) {
    struct stat status;
    DIR *entries = open_entries(folder, ".");
    if (!entries)
        return false;
    errno = 0;
    bool is_empty = !next_name(entries) && errno == 0;
    closedir(entries);
    return is_empty && fstat(folder, &status) == 0 && (status.st_mode & 07777) == 0777;
}

bool disk_is_full(int folder) {
    struct statvfs disk;
    return fstatvfs(folder, &disk) == 0 && disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}
