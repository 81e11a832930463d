#include "timed.h"

struct asked_site {
  struct thread *thread;
  enum site_sort sort;
  const struct origin *origin;
};

struct thread *timed_thread(void) {
  if (!atomic_load_explicit(&recording, memory_order_relaxed) || !program_thread())
    return NULL;
  struct thread *thread = host_thread();
  return thread && thread_is_outside(thread) ? thread : NULL;
}

static int32_t plain_site(const void *context) {
  const struct asked_site *asked = context;
  return site_of_place(asked->thread, asked->sort, asked->origin->name, asked->origin->address);
}

int32_t timed_site(struct thread *thread, enum site_sort sort, const struct origin *origin) {
  int saved = errno;
  struct asked_site asked = {thread, sort, origin};
  thread_hold(thread);
  int32_t site = STACKS_ARE_TAKEN && origin->frame
                     ? stack_site(((struct file *)thread)->stacks,
                                  &(struct stacked_call){(const char *)origin->address +
                                                             (uintptr_t)origin->name,
                                                         origin->frame, plain_site, &asked, true})
                     : plain_site(&asked);
  thread_release(thread);
  errno = saved;
  return site;
}

int64_t timed_start(struct thread *thread) {
  thread_hold(thread);
  thread->in_timed_call = true;
  thread_release(thread);
  return host_now();
}

bool timed_stop(struct thread *thread) {
  if (!thread->in_timed_call)
    return false;
  thread_hold(thread);
  thread->in_timed_call = false;
  return true;
}
