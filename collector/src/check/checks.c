// Runs the checks around a call, and notes the type signatures that the analysis compares.
#include "check.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST_ADDRESS = 4096 };

__attribute__((format(printf, 5, 0))) static void write_fault(struct thread *thread,
                                                              const char *kind, int32_t site,
                                                              int32_t other, const char *format,
                                                              va_list values) {
  char text[1024] = "";
  if (is_first_fault(thread, kind, site, other))
    (void)vsnprintf(text, sizeof text, format, values);
  log_fault(thread, kind, site, other, text);
}

void fault(struct call *call, const char *kind, int32_t other, const char *format, ...) {
  va_list values;
  va_start(values, format);
  write_fault(call->thread, kind, call->site, other, format, values);
  va_end(values);
  call->faulty = true;
}

void thread_fault(struct thread *thread, const char *kind, int32_t site, int32_t other,
                  const char *format, ...) {
  va_list values;
  va_start(values, format);
  write_fault(thread, kind, site, other, format, values);
  va_end(values);
}

int32_t note_type(struct call *call, struct region *region, struct share share, uint16_t flags,
                  int32_t member) {
  int32_t name = region_add(call, region, share);
  log_item(call->thread, (struct item){.kind = TYPED,
                                       .flags = flags,
                                       .peer = member,
                                       .tag = name,
                                       .bytes = bytes_of(share.count, share.type)});
  return name;
}

static struct share share_named(const struct call *call, struct side side) {
  int64_t partitions = has(call, ARG_PARTITIONS) ? ARGUMENT(int, call, ARG_PARTITIONS) : 1;
  return (struct share){has(call, side.buffer) ? *slot(call, side.buffer) : 0,
                        partitions * count_of(call, side.count),
                        ARGUMENT(MPI_Datatype, call, side.type)};
}

static void note_message(struct call *call, struct region *sent, struct region *received) {
  bool replaces = has(call, ARG_SOURCE) && !has(call, ARG_RECV_BUFFER) && has(call, ARG_BUFFER);
  if (has(call, ARG_BUFFER) && !is_nobody(call, ARG_PEER))
    note_type(call, replaces ? NULL : sent, share_named(call, SENDING_SIDE), 0, ANY);
  if ((has(call, ARG_RECV_BUFFER) || replaces) && !is_nobody(call, ARG_SOURCE))
    note_type(call, received, share_named(call, replaces ? SENDING_SIDE : RECEIVING_SIDE),
              RECEIVING, ANY);
}

static int64_t displacement(const struct call *call, struct side side, int member) {
  return call->function->large ? ARGUMENT(MPI_Aint *, call, side.places)[member]
                               : ARGUMENT(int *, call, side.places)[member];
}

static void note_side(struct call *call, const struct communicator *on, struct region *region,
                      bool receiving) {
  struct usage usage = usage_of(call, on, receiving);
  struct side side = usage.side;
  enum argument buffer = receiving && has(call, ARG_RECV_BUFFER) ? ARG_RECV_BUFFER : ARG_BUFFER;
  bool each = has(call, side.counts), whole = usage.members > 1 || usage.first == 0;
  // What is in place counts as received, and the first rank of an exclusive scan gets nothing.
  if (ARGUMENT(void *, call, buffer) == MPI_IN_PLACE ||
      (receiving && on->rank == 0 && strcasestr(call->function->name, "exscan")))
    region = NULL;
  bool placed = has(call, side.places);
  int64_t next = *slot(call, buffer);
  for (int member = usage.first; member < usage.first + usage.members; member++) {
    struct share share = {next, count_in(call, side, member), type_in(call, side, member)};
    if (share.type == MPI_DATATYPE_NULL)
      continue;
    int64_t extent = extent_of(share.type);
    if (placed && whole)
      share.address += displacement(call, side, member) * (has(call, side.types) ? 1 : extent);
    else
      next += share.count * extent;
    if (each || member == usage.first)
      note_type(call, region, share, receiving ? RECEIVING : 0,
                each && usage.members > 1 ? member : ANY);
    else
      region_add(call, region, share);
  }
}

static const char *operation_name(MPI_Op operation) {
#define NAMED(name)                                                                                \
  { name, #name }
  const struct {
    MPI_Op handle;
    const char *name;
  } all[] = {NAMED(MPI_MAX),     NAMED(MPI_MIN),  NAMED(MPI_SUM),    NAMED(MPI_PROD),
             NAMED(MPI_LAND),    NAMED(MPI_BAND), NAMED(MPI_LOR),    NAMED(MPI_BOR),
             NAMED(MPI_LXOR),    NAMED(MPI_BXOR), NAMED(MPI_MAXLOC), NAMED(MPI_MINLOC),
             NAMED(MPI_REPLACE), NAMED(MPI_NO_OP)};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    if (all[i].handle == operation)
      return all[i].name;
  return "an operation of the program's";
}

void note_reduction(struct call *call) {
  log_item(call->thread,
           (struct item){.kind = REDUCTION,
                         .tag = site_of_text(call->thread, NAME,
                                             operation_name(ARGUMENT(MPI_Op, call, ARG_OP)))});
}

static void note_collective(struct call *call, struct region *sent, struct region *received) {
  const struct communicator *on = communicator_of(call);
  if (has(call, ARG_OP))
    note_reduction(call);
  if (on && !on->remote_size && has(call, ARG_BUFFER) &&
      call->function->receives != SHARE_NEIGHBOURS) {
    note_side(call, on, sent, false);
    note_side(call, on, received, true);
  }
}

static bool is_null(struct call *call, const struct region *region, const char *which) {
  const struct span *spans = region->spans.bytes;
  bool null = region->count && spans[0].from >= 0 && spans[0].from < LOWEST_ADDRESS;
  if (null)
    fault(call, "invalid_argument", NO_SITE, "the %s is a null pointer", which);
  return null;
}

static void check_before(struct call *call) {
  const struct handler *handler = call->function->handler;
  struct region sent = {0}, received = {0};
  handles_before(call);
  buffers_look(call);
  if (handler == &collective_handler)
    note_collective(call, &sent, &received);
  else if (is_on_window(call) || call->function->detail == IS_WINDOW)
    windows_before(call, &sent, &received);
  else if (call->function->detail == IS_FREE)
    lifetimes_end_in_call(call);
  else if (has(call, ARG_FILE) && has(call, ARG_BUFFER))
    region_add(call, call->function->detail == IS_READ ? &received : &sent,
               share_named(call, SENDING_SIDE));
  else if (handler == &start_handler)
    buffers_start(call);
  else
    note_message(call, &sent, &received);
  if (is_null(call, &sent, has(call, ARG_BASE) ? "window's base" : "send buffer") ||
      is_null(call, &received, "receive buffer"))
    sent.count = received.count = 0;
  buffers_before(call, &sent, &received);
  host_before_checked(call);
}

static void check_after(struct call *call, bool sound) {
  if (sound && call->result == MPI_SUCCESS) {
    handles_after(call);
    windows_after(call);
  }
  if (sound)
    buffers_after(call);
  host_after_checked(call);
}

bool is_check_asked(void) {
  const char *setting = getenv("ECHOGRAM_CHECK");
  return setting && !strcmp(setting, "1");
}

void checks_start(struct thread *thread) {
  static const struct checker all = {check_arguments, check_before, check_after, host_end_checked};
  struct head head = {0};
  checker = &all;
  log_definition(thread, CHECKS, &head, sizeof head, NULL, 0, NULL, 0);
}
