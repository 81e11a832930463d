// MPI-IO. An open file is numbered like a communicator, with the members of the one that opened it.
#include "call.h"

#ifndef SIMULATED // SimGrid's own trace has its files.

#include <stdlib.h>
#include <string.h>

static const struct communicator *file_of(const struct call *call) {
  return communicator_of_handle(call->thread, (word)ARGUMENT(MPI_File, call, ARG_FILE));
}

static void note_access(struct call *call, const char *path, uint16_t flags, int64_t bytes) {
  if (path)
    log_item(call->thread, (struct item){.kind = ACCESS,
                                         .flags = flags,
                                         .tag = site_of_text(call->thread, NAME, path),
                                         .bytes = bytes});
}

static void before_open(struct call *call) { note_meeting(call, communicator_of(call)); }

static void after_open(struct call *call) {
  if (call->result != MPI_SUCCESS)
    return;
  const char *name = ARGUMENT(const char *, call, ARG_PATH);
  char *path = realpath(name, NULL);
  path = path ? path : strdup(name);
  note_access(call, path, 0, 0);
  communicator_of_file(call, (word)*ARGUMENT(MPI_File *, call, ARG_HANDLE), path);
}

static void before_close(struct call *call) {
  const MPI_File *file = ARGUMENT(MPI_File *, call, ARG_HANDLE);
  call->freed = file ? communicator_of_handle(call->thread, (word)*file) : NULL;
  note_meeting(call, call->freed);
}

static void after_close(struct call *call) {
  if (call->freed)
    note_access(call, call->freed->path, 0, 0);
  communicator_forget(call);
}

static void before_access(struct call *call) { want_statuses(call, 1); }

static void before_collective_access(struct call *call) { note_meeting(call, file_of(call)); }

// Only a read that has a status here can tell that it met the end of the file.
static void after_access(struct call *call) {
  const struct communicator *file = call->result == MPI_SUCCESS ? file_of(call) : NULL;
  if (file) {
    enum detail detail = call->function->detail;
    int64_t bytes = has(call, ARG_STATUS)
                        ? status_item(call, ACCESS, ARGUMENT(MPI_Status *, call, ARG_STATUS)).bytes
                    : has(call, ARG_TYPE) ? bytes_of(count_of(call, ARG_COUNT),
                                                     ARGUMENT(MPI_Datatype, call, ARG_TYPE))
                                          : 0;
    note_access(call, file->path,
                detail == IS_READ    ? READS
                : detail == IS_WRITE ? WRITES
                                     : 0,
                bytes);
  }
  note_request(call);
}

const struct handler open_file_handler = {.before = before_open, .after = after_open};
const struct handler close_file_handler = {.before = before_close, .after = after_close};
const struct handler file_handler = {.before = before_access, .after = after_access};
const struct handler joint_file_handler = {.before = before_collective_access,
                                           .after = after_access};

#endif
