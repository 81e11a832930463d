// A library can take the addresses of one that has been unloaded, whose unwind rules are not its.
#include "job.h"

#include <dlfcn.h>
#include <link.h>

static int note_unloads(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)size, (void)unused;
  stacks_note_unloads((unsigned)module->dlpi_subs);
  return 1;
}

EXPORTED int dlclose(void *handle) {
  static _Atomic(__typeof__(&dlclose)) real;
  if (!real)
    real = look_up(RTLD_NEXT, "dlclose");
  int result = real(handle);
  dl_iterate_phdr(note_unloads, NULL);
  return result;
}
