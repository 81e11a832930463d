#include "../check/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int any_function(word, word, word, word, word, word, word, word, word, word, word, word,
                         word);

const struct handler timed_handler = {0};

void *needed_symbol(const char *name) {
  void *found = host_symbol(name);
  if (!found) {
    (void)fprintf(stderr, "echogram: the program's MPI lacks %s\n", name);
    abort();
  }
  return found;
}

static RARE void prepare(struct function *function) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  void *real = needed_symbol(function->symbol);
  pthread_mutex_lock(&lock);
  if (!function->real) {
    for (uint8_t at = 0; function->letters[at]; at++)
      function->places[function->letters[at] - 'A'] = at + 1;
    function->persistent = strstr(function->name, "_init") && function->places['r' - 'A'];
#ifndef SIMULATED // SimGrid's own lines must fall between a call's ENTER and its LEAVE.
    function->quiet = !strcmp(function->detail, "quiet");
#endif
    static const char *const anytime[] = {
        "_Initialized", "_Finalized", "_version", "_Info_",   "_Error_",      "rrhandler_free",
        "_error_",      "_Session_",  "_Abi_",    "_Get_hw_", "_Get_address", "_Abort"};
    for (size_t i = 0; i < sizeof anytime / sizeof *anytime; i++)
      function->anytime |= strstr(function->name, anytime[i]) != NULL;
    function->real = real;
  }
  pthread_mutex_unlock(&lock);
}

int call_real(const struct call *call) {
  const word *a = call->arguments;
  any_function *real = atomic_load_explicit(&call->function->real, memory_order_relaxed);
  return real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]);
}

static void record(struct call *call) {
  const struct handler *handler = call->function->handler;
  bool sound = !checking || check_arguments(call);
  if (sound && handler->before)
    handler->before(call);
  if (sound && checking) {
    check_before(call);
    host_before_checked(call);
  }
  int64_t start = host_now();
  if (!call->function->quiet)
    log_call(call->thread, ENTER, call->site, start);
  host_resume();
  call->in_mpi = true;
  call->result = call_real(call);
  call->in_mpi = false;
  int64_t end = host_now();
  if (sound && handler->after)
    handler->after(call);
  if (sound && checking)
    check_after(call);
  if (checking)
    host_after_checked(call);
  if (call->function->quiet)
    log_quiet_call(call->thread, call->site, start, end);
  else
    log_call(call->thread, LEAVE, call->truncated ? MPI_SUCCESS : call->result, end);
  if (checking)
    host_end_checked(call);
}

static bool is_only_timed(const struct handler *handler) {
  return !handler->before && !handler->after && (!checking || handler == &timed_handler);
}

int intercept(struct function *function, word *arguments, const void *from) {
  if (!atomic_load_explicit(&function->real, memory_order_acquire))
    prepare(function);
  struct call call = {.function = function, .arguments = arguments, .from = from};
  if (function->handler->instead)
    return function->handler->instead(&call);
  call.thread = host_thread();
  if (!call.thread)
    host_unrecorded(&call);
  if (!call.thread || call.thread->inside)
    return call_real(&call);
#ifdef SIMULATED // SimGrid's own trace has such a call, or it needs no time.
  if (is_only_timed(function->handler))
    return call_real(&call);
#endif

  call.thread->inside = true;
  host_pause();
  call.site = site_of_call(call.thread, function->name, !is_only_timed(function->handler), from);
  if (call.site == NO_SITE) {
    call.result = call_real(&call);
  } else {
    call.thread->call = &call;
    record(&call);
    call.thread->call = NULL;
  }
  host_resume();
  call.thread->inside = false;
  return call.result;
}

int64_t bytes_of(int64_t count, MPI_Datatype type) {
  if (count <= 0 || type == MPI_DATATYPE_NULL)
    return count == 0 ? 0 : -1;
  MPI_Count size = 0;
  return REAL(Type_size_x)(type, &size) == MPI_SUCCESS ? count * size : -1;
}
