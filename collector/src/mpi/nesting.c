// The calls that are open on a thread. MPI runs callbacks of the program's, such as those of
// attributes and error handlers. A callback may call MPI, and it may leave the call around it by an
// exception or a longjmp. Catching that would take the C++ runtime, which must not be loaded in the
// program's place, so such a call is ended when the thread next comes by.
#include "call.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

enum { DEEPEST_STACK = 256 };

void call_write_entry(struct thread *thread, struct open_call *open) {
  if (!open->written)
    log_call(thread, ENTER, open->site, open->start ? open->start : host_now());
  open->written = true;
}

static RARE void end_innermost(struct thread *thread) {
  struct open_call *open = &thread->open[thread->depth - 1];
  if (open->written) {
    log_flush_polls(thread);
    // When it was left is not known, and the time since then was the program's.
    log_call(thread, LEAVE, MPI_ERR_UNKNOWN,
             thread->polls_end > thread->last_time ? thread->polls_end : thread->last_time);
  }
  thread->items = 0;
  // A coroutine may yet resume the call, so its buffers are left to it.
  open->handles = open->statuses = (struct buffer){0};
  thread_end_call(thread);
}

void calls_end_left(struct thread *thread, const void *frame) {
  while (thread->depth && (uintptr_t)frame >= (uintptr_t)thread->open[thread->depth - 1].call)
    end_innermost(thread);
}

static bool is_in_libc(const void *address) {
  Dl_info symbol;
  return dladdr(address, &symbol) && strstr(symbol.dli_fname, "/libc.");
}

// A deeper frame may be a callback's, or any function that was called after an exception.
static RARE void end_those_off_the_stack(struct thread *thread) {
  void *frames[DEEPEST_STACK];
  int count = backtrace(frames, DEEPEST_STACK);
  // Only a stack that ends where the C library began the thread is known to be whole.
  if (count < 2 || count == DEEPEST_STACK ||
      !(is_in_libc(frames[count - 1]) || is_in_libc(frames[count - 2])))
    return;
  for (; thread->depth; end_innermost(thread))
    for (int at = 0; at < count; at++)
      if (frames[at] == thread->open[thread->depth - 1].from)
        return;
}

// Whether a call inside another is the program's, and not one that MPI or the collector makes.
static RARE bool is_of_program(struct call *call) {
  struct thread *thread = call->thread;
  calls_end_left(thread, call);
  if (!thread->depth)
    return true;
#ifdef SIMULATED // SimGrid's own trace has no call inside another.
  return false;
#endif
  // A callback that ends with its call of MPI returns from that straight into MPI.
  if (owner_of(thread, call->from) == MPI_ITSELF &&
      !(call->by_mpi_name && thread->open[thread->depth - 1].attribute_callbacks))
    return false;
  end_those_off_the_stack(thread);
  return !thread->depth ||
         (thread->open[thread->depth - 1].in_mpi && thread->depth < DEEPEST_NESTING);
}

bool call_open(struct call *call, bool essential) {
  struct thread *thread = call->thread;
  if (thread->busy)
    return false;
  thread_hold(thread);
  thread->in_timed_call = false; // The program has jumped out of it, or is in a signal handler.
  call->entered = thread->empty_poll_end ? host_now() : 0;
  bool recorded = !thread->depth || is_of_program(call);
  if (recorded) {
    host_pause();
    call->site = host_site(call, essential);
    recorded = call->site != NO_SITE;
    if (!recorded)
      host_resume();
  }
  if (!recorded) {
    thread_release(thread);
    return false;
  }
  // MPI_Finalize has no start until its callbacks are done.
  if (thread->depth && thread->open[thread->depth - 1].start)
    call_write_entry(thread, &thread->open[thread->depth - 1]);
  struct open_call *open = call->open = &thread->open[thread->depth++];
  open->call = call;
  open->from = call->from;
  open->site = call->site;
  open->start = 0;
  open->in_mpi = open->written = false;
  open->attribute_callbacks = call->function->attribute_callbacks;
  thread_release(thread);
  return true;
}

bool call_is_still_open(struct call *call) {
  struct thread *thread = call->thread;
  int depth = (int)(call->open - thread->open) + 1;
  if (thread->depth < depth || call->open->call != call)
    return false;
  while (thread->depth > depth)
    end_innermost(thread);
  return true;
}
