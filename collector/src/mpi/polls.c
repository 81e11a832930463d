// Calls that are made in loops are added up by site: polls, the time between them, and brief file
// accesses and waits. A sum covers a tenth of a second at most, and ends at the next call that is
// written whole.
#include "log.h"

enum { POLLS_NS = 100 * 1000 * 1000 };

// A timed call is brief below the first. Up to the second it is written whole only while there is
// credit, which is enough for a short run and comes back by one call in that time.
enum { BRIEF_NS = 1000 * 1000, LONG_NS = 25 * 1000 * 1000, WHOLE_CALLS = 4000 };

// A loop that has not polled for so long has ended, or does other work worth a record of its own.
enum { POLLS_PAUSE_NS = 200000 };

// A loop that takes less from one poll to the next has nothing else in it. One that sleeps may take
// a part of its sleep on top, since it wakes with cold caches.
enum { SPINNING_NS = 2000, WAKING_NS = 100000, WAKING_PART = 10 };

static void flush_accesses(struct thread *thread) {
  size_t size = sizeof(struct head) + (size_t)thread->access_count * sizeof(struct access_count);
  thread->accesses.head = head_of(ACCESSES, 0, size);
  thread->access_count = 0;
  host_write(thread, &thread->accesses, size, 0);
}

void log_flush_polls(struct thread *thread) {
  if (thread->polls_start) {
    struct {
      struct polls_record fixed;
      struct poll_count counts[POLL_SITES];
    } record;
    size_t sites = 0;
    for (int i = 0; i < thread->poll_sites; i++) {
      if (thread->polls[i].calls)
        record.counts[sites++] = thread->polls[i];
      thread->polls[i] = (struct poll_count){.site = thread->polls[i].site};
    }
    size_t size = sizeof record.fixed + sites * sizeof *record.counts;
    record.fixed =
        (struct polls_record){head_of(POLLS, 0, size), thread->polls_start, thread->polls_end};
    thread->polls_start = 0;
    host_write(thread, &record, size, thread->polls_end);
  }
  if (thread->access_count)
    flush_accesses(thread);
}

static struct poll_count *sum_of(struct thread *thread, int32_t site) {
  for (int i = 0; i < thread->poll_sites; i++)
    if (thread->polls[i].site == site)
      return &thread->polls[i];
  return NULL;
}

static struct poll_count *new_sum(struct thread *thread, int32_t site) {
  if (thread->poll_sites == POLL_SITES) {
    log_flush_polls(thread);
    thread->poll_sites = 0;
  }
  thread->polls[thread->poll_sites] = (struct poll_count){.site = site};
  return &thread->polls[thread->poll_sites++];
}

static void add(struct thread *thread, int32_t site, int64_t start, int64_t end, int64_t busy) {
  struct poll_count *sum = sum_of(thread, site);
  sum = sum ? sum : new_sum(thread, site);
  if (thread->polls_start && end - thread->polls_start > POLLS_NS)
    log_flush_polls(thread);
  thread->polls_start = thread->polls_start ? thread->polls_start : start;
  thread->polls_end = end;
  sum->calls++;
  sum->busy += busy;
}

void log_before_sample(struct thread *thread, int64_t time) {
  if (time - thread->polls_end >
      (thread->timed_end == thread->polls_end ? LONG_NS : POLLS_PAUSE_NS))
    log_flush_polls(thread);
}

void log_end_polling(struct thread *thread) {
  if (thread->sleep.busy)
    add(thread, thread->sleep.site, thread->empty_poll_end, thread->sleep_end, thread->sleep.busy);
  thread->sleep.busy = thread->empty_poll_end = 0;
}

void log_sleep(struct thread *thread, int32_t site, int64_t start, int64_t end) {
  if (thread->empty_poll_end) {
    thread->sleep = (struct poll_count){.site = site, .busy = thread->sleep.busy + end - start};
    thread->sleep_end = end;
  }
}

void log_between_polls(struct thread *thread, int64_t entered, int64_t start) {
  int64_t slept = thread->sleep.busy, awake = entered - thread->empty_poll_end - slept;
  int64_t waking = slept / WAKING_PART < WAKING_NS ? slept / WAKING_PART : WAKING_NS;
  int64_t waited = awake < SPINNING_NS + waking ? start - thread->empty_poll_end : slept;
  if (waited > 0)
    add(thread, ~thread->empty_poll_site, thread->empty_poll_end, start, waited);
  thread->sleep.busy = thread->empty_poll_end = 0;
}

void log_quiet_call(struct thread *thread, int32_t site, int64_t start, int64_t end) {
  if (thread->empty_poll_end)
    log_end_polling(thread);
  if (!thread->items && sum_of(thread, site)) {
    add(thread, site, start, end, end - start);
    return;
  }
  log_flush_polls(thread);
  if (thread->items)
    thread->poll_sites = 0;
  else
    new_sum(thread, site);
  log_whole_call(thread, site, start, end);
}

void log_timed(struct thread *thread, int32_t site, int64_t start, int64_t end) {
  if (thread->empty_poll_end)
    log_end_polling(thread);
  int64_t credit_from = end - (int64_t)WHOLE_CALLS * LONG_NS;
  credit_from = thread->whole_until > credit_from ? thread->whole_until : credit_from;
  if (end - start < (credit_from < end ? BRIEF_NS : LONG_NS)) {
    add(thread, site, start, end, end - start);
    thread->timed_end = end;
  } else {
    thread->whole_until = credit_from + (credit_from < end ? LONG_NS : 0);
    log_flush_polls(thread);
    log_whole_call(thread, site, start, end);
  }
}

void log_access(struct thread *thread, struct access_count access, int64_t start, int64_t end) {
  log_timed(thread, access.site, start, end);
  struct access_count *sum = thread->accesses.counts, *after = sum + thread->access_count;
  while (sum < after &&
         (sum->site != access.site || sum->file != access.file || sum->flags != access.flags))
    sum++;
  if (sum == after) {
    thread->access_count++;
    *sum = (struct access_count){.site = access.site, .file = access.file, .flags = access.flags};
  }
  sum->calls++;
  sum->bytes += access.bytes;
  sum->busy += end - start;
  if (!thread->polls_start || thread->access_count == ACCESS_SITES)
    log_flush_polls(thread);
}
