#include "call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int any_function(word, word, word, word, word, word, word, word, word, word, word, word,
                         word);

const struct handler timed_handler = {0}, make_handler = {0}, unmake_handler = {0},
                     noted_handler = {0}, peek_handler = {0}, arrival_handler = {0},
                     epoch_handler = {0};

const struct checker *checker;

void *needed_symbol(const char *name) {
  void *found = host_symbol(name);
  if (!found) {
    (void)fprintf(stderr, "echogram: the program's MPI lacks %s\n", name);
    abort();
  }
  return found;
}

static bool is_among(const char *name, const char *const *parts) {
  while (*parts && !strstr(name, *parts))
    parts++;
  return *parts;
}

// Gives false if the process has no such function.
static RARE bool prepare(struct function *function) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static const char *const anytime[] = {
      "_Initialized",   "_Finalized", "_version",  "_Info_", "_Error_",
      "rrhandler_free", "_error_",    "_Session_", "_Abi_",  "_Get_hw_",
      "_Get_address",   "_Abort",     NULL};
  static const char *const attribute_callbacks[] = {"_attr",     "_Attr_",          "dup",
                                                    "Comm_free", "Comm_disconnect", "Type_free",
                                                    "Win_free",  "inalize",         NULL};
  void *real = host_symbol(function->symbol);
  if (!real)
    return false;
  pthread_mutex_lock(&lock);
  if (!function->real) {
    function->persistent = strstr(function->name, "_init") && function->places[ARG_NEW_REQUEST];
#ifndef SIMULATED // SimGrid's own lines must fall between a call's ENTER and its LEAVE.
    function->quiet = function->detail == IS_QUIET;
#endif
    function->anytime = is_among(function->name, anytime);
    function->attribute_callbacks = is_among(function->name, attribute_callbacks);
    function->real = real;
  }
  pthread_mutex_unlock(&lock);
  return true;
}

int call_with(void *function, const word *a) {
  return ((any_function *)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                    a[10], a[11], a[12]);
}

int call_real(const struct call *call) {
  return call_with(atomic_load_explicit(&call->function->real, memory_order_relaxed),
                   call->arguments);
}

int call_absent(const struct function *function, const word *arguments) {
  if (!strstr(function->name, "MPI_Initialized") && !strstr(function->name, "MPI_Finalized"))
    return MPI_ERR_OTHER;
  *(int *)arguments[0] = 0;
  return MPI_SUCCESS;
}

static bool is_poll(const struct call *call) {
  return call->function->quiet && (has(call, ARG_FLAG) || has(call, ARG_OUTCOUNT));
}

static void log_poll(struct call *call, int64_t end) {
  struct thread *thread = call->thread;
  if (thread->empty_poll_end)
    log_between_polls(thread, call->entered, call->open->start);
  log_quiet_call(thread, call->site, call->open->start, end);
  if (call->result == MPI_SUCCESS &&
      !*ARGUMENT(int *, call, has(call, ARG_FLAG) ? ARG_FLAG : ARG_OUTCOUNT)) {
    thread->empty_poll_end = end;
    thread->empty_poll_site = call->site;
  }
}

static void record(struct call *call) {
  const struct handler *handler = call->function->handler;
  struct thread *thread = call->thread;
  struct open_call *open = call->open;
  bool sound = !checker || checker->arguments(call);
  if (sound && handler->before)
    handler->before(call);
  if (sound && checker)
    checker->before(call);
  open->start = host_now();
  if (!call->function->quiet)
    call_write_entry(thread, open);
  host_resume();
  open->in_mpi = true;
  call->result = call_real(call);
  if (!call_is_still_open(call))
    return;
  open->in_mpi = false;
  int64_t end = host_now();
  if (sound && handler->after)
    handler->after(call);
  if (checker)
    checker->after(call, sound);
  if (open->written)
    log_call(thread, LEAVE, call->truncated ? MPI_SUCCESS : call->result, end);
  else if (is_poll(call))
    log_poll(call, end);
  else
    log_quiet_call(thread, call->site, open->start, end);
  if (checker)
    checker->recorded(call);
  thread_end_call(thread);
}

static bool is_only_timed(const struct handler *handler) {
  return !handler->before && !handler->after && !handler->instead &&
         (!checker || handler == &timed_handler);
}

int record_call(struct call *call) {
  bool essential = !is_only_timed(call->function->handler);
  call->thread = host_thread();
  if (!call->thread) {
    host_unrecorded(call);
    return call_real(call);
  }
#ifdef SIMULATED // SimGrid's own trace has such a call, or it needs no time.
  if (!essential)
    return call_real(call);
#endif
  if (!call_open(call, essential))
    return call_real(call);
  record(call);
  host_resume();
  return call->result;
}

int handle_call(struct call *call) {
  struct function *function = call->function;
  if (!atomic_load_explicit(&function->real, memory_order_acquire) && !prepare(function))
    return call_absent(function, call->arguments);
  return function->handler->instead ? function->handler->instead(call) : record_call(call);
}

int intercept(struct function *function, word *arguments, const void *from, const void *frame) {
  return handle_call(
      &(struct call){.function = function, .arguments = arguments, .from = from, .frame = frame});
}

int64_t bytes_of(int64_t count, MPI_Datatype type) {
  if (count <= 0 || type == MPI_DATATYPE_NULL || !type)
    return count == 0 ? 0 : -1;
  MPI_Count size = 0;
  return REAL(Type_size_x)(type, &size) == MPI_SUCCESS ? count * size : -1;
}
