// Runs the checks around a call, and notes the type signatures that the analysis compares.
#include "check.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST_ADDRESS = 4096 };

void fault(struct call *call, const char *kind, int32_t other, const char *format, ...) {
  char text[1024] = "";
  if (is_first_fault(call->thread, kind, call->site, other)) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
  }
  call->faulty = true;
  log_fault(call->thread, kind, call->site, other, text);
}

bool is_truncation(const struct call *call, int error) {
  int class = MPI_SUCCESS;
  if (error != MPI_SUCCESS && checking && call->function->handler != &collective_handler)
    REAL(Error_class)(error, &class);
  return class == MPI_ERR_TRUNCATE;
}

static void note_type(struct call *call, struct region *region, struct share share, uint16_t flags,
                      int32_t member) {
  int32_t name = region_add(call, region, share);
  log_item(call->thread, (struct item){.kind = TYPED,
                                       .flags = flags,
                                       .peer = member,
                                       .tag = name,
                                       .bytes = bytes_of(share.count, share.type)});
}

static bool is_nobody(const struct call *call, char peer) {
  return has(call, peer) && ARGUMENT(int, call, peer) == MPI_PROC_NULL;
}

static struct share share_named(const struct call *call, const char letters[3]) {
  int64_t partitions = has(call, 'k') ? ARGUMENT(int, call, 'k') : 1;
  return (struct share){has(call, letters[0]) ? *slot(call, letters[0]) : 0,
                        partitions * count_of(call, letters[1]),
                        ARGUMENT(MPI_Datatype, call, letters[2])};
}

static void note_message(struct call *call, struct region *sent, struct region *received) {
  bool replaces = has(call, 'P') && !has(call, 'B') && has(call, 'b');
  if (has(call, 'b') && !is_nobody(call, 'p'))
    note_type(call, replaces ? NULL : sent, share_named(call, "bnt"), 0, ANY);
  if ((has(call, 'B') || replaces) && !is_nobody(call, 'P'))
    note_type(call, received, share_named(call, replaces ? "bnt" : "BNT"), RECEIVING, ANY);
}

// Both ends of a one-sided transfer are among its own arguments.
static void note_transfer(struct call *call, struct region *sent) {
  if (!has(call, 'T') || is_nobody(call, 'p'))
    return;
  bool gets = call->function->detail[0] == 'g';
  note_type(call, gets || has(call, 'r') ? NULL : sent, share_named(call, "BNT"),
            gets ? RECEIVING : 0, ANY);
  note_type(call, NULL, share_named(call, "_nt"), gets ? 0 : RECEIVING, ANY);
}

static int64_t displacement(const struct call *call, struct side side, int member) {
  return call->function->large ? ARGUMENT(MPI_Aint *, call, side.places)[member]
                               : ARGUMENT(int *, call, side.places)[member];
}

static void note_side(struct call *call, const struct communicator *on, struct region *region,
                      bool receiving) {
  struct usage usage = usage_of(call, on, receiving);
  struct side side = usage.side;
  char buffer = receiving && has(call, 'B') ? 'B' : 'b';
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
  } all[] = {NAMED(MPI_MAX),  NAMED(MPI_MIN),  NAMED(MPI_SUM),    NAMED(MPI_PROD),
             NAMED(MPI_LAND), NAMED(MPI_BAND), NAMED(MPI_LOR),    NAMED(MPI_BOR),
             NAMED(MPI_LXOR), NAMED(MPI_BXOR), NAMED(MPI_MAXLOC), NAMED(MPI_MINLOC)};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    if (all[i].handle == operation)
      return all[i].name;
  return "an operation of the program's";
}

static void note_collective(struct call *call, struct region *sent, struct region *received) {
  const struct communicator *on = communicator_of(call);
  if (has(call, 'e'))
    log_item(call->thread,
             (struct item){.kind = REDUCTION,
                           .tag = site_of_text(call->thread, NAME,
                                               operation_name(ARGUMENT(MPI_Op, call, 'e')))});
  if (on && !on->remote_size && has(call, 'b') && call->function->detail[1] != 'n') {
    note_side(call, on, sent, false);
    note_side(call, on, received, true);
  }
}

static bool is_null(struct call *call, const struct region *region, const char *which) {
  const struct span *spans = region->spans.bytes;
  bool null = region->count && spans[0].from >= 0 && spans[0].from < LOWEST_ADDRESS;
  if (null)
    fault(call, "invalid_argument", NO_SITE, "the %s buffer is a null pointer", which);
  return null;
}

void check_before(struct call *call) {
  const struct handler *handler = call->function->handler;
  struct region sent = {0}, received = {0};
  handles_before(call);
  if (handler == &collective_handler)
    note_collective(call, &sent, &received);
  else if (handler == &transfer_handler)
    note_transfer(call, &sent);
  else if (handler == &start_handler)
    buffers_start(call);
  else
    note_message(call, &sent, &received);
  if (is_null(call, &sent, "send") || is_null(call, &received, "receive"))
    sent.count = received.count = 0;
  buffers_before(call, &sent, &received);
}

void check_after(struct call *call) {
  if (call->result == MPI_SUCCESS)
    handles_after(call);
  buffers_after(call);
}
