// Reads memory that may not be there. Unwind tables can be wrong, and libraries can be unloaded.
#include "kernel.h"
#include "unwind.h"

#include <errno.h>
#include <sys/uio.h>

// The kernel reads the set of signals before it refuses the request, which is the cheapest test.
static bool is_readable(uintptr_t address) {
  return address && syscall(SYS_rt_sigprocmask, -1L, address, NULL, sizeof(uint64_t)) &&
         errno == EINVAL;
}

bool window_move(struct window *window, uintptr_t address) {
  window->start = address & ~(uintptr_t)(WINDOW_BYTES - 1);
  if (window->copies) {
    struct iovec into = {window->copy, WINDOW_BYTES}, from = {(void *)window->start, WINDOW_BYTES};
    long copied = syscall(SYS_process_vm_readv, (long)getpid(), &into, 1L, &from, 1L, 0L);
    window->bytes = copied == WINDOW_BYTES ? window->copy : NULL;
  } else {
    window->bytes = is_readable(window->start) ? (const unsigned char *)window->start : NULL;
  }
  return window->bytes;
}

READS_ANYTHING bool window_read(struct window *window, uintptr_t address, void *into, size_t size) {
  for (size_t i = 0; i < size; i++, address++) {
    if ((!window->bytes || address - window->start >= WINDOW_BYTES) &&
        !window_move(window, address))
      return false;
    ((unsigned char *)into)[i] = window->bytes[address - window->start];
  }
  return true;
}
