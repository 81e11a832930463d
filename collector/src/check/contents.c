// Finds writes of the program's to a buffer that MPI is using.
#include "pending.h"
#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// A buffer can be on a GPU, or have been given back to the system.
static bool copy(int64_t from, void *into, size_t size) {
#ifdef SIMULATED // SMPI lets ranks share memory whose content does not matter.
  (void)from, (void)into, (void)size;
  return false;
#else
  int saved = errno;
  ssize_t got = process_vm_readv(getpid(), &(struct iovec){into, size}, 1,
                                 &(struct iovec){(void *)from, size}, 1, 0);
  bool forbidden = got < 0 && errno != EFAULT; // As in some containers.
  errno = saved;
  if (forbidden)
    memcpy(into, (const void *)from, size);
  return forbidden || got == (ssize_t)size;
#endif
}

static bool is_readable(const struct region *region) {
  const struct span *spans = region->spans.bytes;
  char end = 0;
  return copy(spans[0].from, &end, 1) && copy(spans[region->count - 1].to - 1, &end, 1);
}

static uint64_t sum_of(const struct region *region) {
  uint64_t sums[4] = {0}, words[4];
  for (size_t i = 0; i < region->count; i++) {
    struct span span = ((const struct span *)region->spans.bytes)[i];
    for (; span.from + (int64_t)sizeof words <= span.to; span.from += sizeof words) {
      memcpy(words, (const void *)span.from, sizeof words);
      for (int lane = 0; lane < 4; lane++)
        sums[lane] = mix(sums[lane], words[lane]);
    }
    for (; span.from < span.to; span.from++)
      sums[0] = mix(sums[0] + 1, *(const unsigned char *)span.from);
  }
  return mix(mix(mix(sums[0], sums[1]), sums[2]), sums[3]);
}

void contents_note(struct pending *pending) {
  pending->summed = pending->sent.count && !pending->may_overlap && is_readable(&pending->sent);
  pending->sum = pending->summed ? sum_of(&pending->sent) : 0;
  pending->watched = 0;
  if (pending->is_written_once && pending->received.count) {
    const struct span *first = pending->received.spans.bytes;
    size_t size =
        first->to - first->from < WATCHED_BYTES ? (size_t)(first->to - first->from) : WATCHED_BYTES;
    pending->watched = copy(first->from, pending->seen, size) ? size : 0;
    pending->looks = 0;
    memset(pending->changed, 0, sizeof pending->changed);
  }
}

// MPI may write a byte at any time, but only once. So one of two changes is the program's.
void contents_check_received(struct call *call, struct pending *pending) {
  const struct span *first = pending->received.spans.bytes;
  unsigned char now[WATCHED_BYTES];
  if (!pending->watched || !copy(first->from, now, pending->watched))
    return;
  for (size_t i = 0; i < pending->watched; i++) {
    if (now[i] == pending->seen[i])
      continue;
    if (pending->changed[i]) {
      thread_fault(call->thread, "buffer_modified", site_in(call->thread, pending->caller), NO_SITE,
                   "the program writes to its buffer while it is still receiving");
      pending->watched = 0;
    }
    pending->changed[i] = true;
    pending->seen[i] = now[i];
  }
}

void contents_check_sent(struct call *call, struct pending *pending) {
  if (pending->summed && (!is_readable(&pending->sent) || sum_of(&pending->sent) != pending->sum))
    fault(call, "buffer_modified", site_in(call->thread, pending->caller),
          "the bytes of a send have changed between its start and its completion");
}
