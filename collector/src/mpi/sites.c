// Numbers the places that calls are made from, and defines each before its first use.
#include "log.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

// Beside sites, the table remembers which addresses lie in one of MPI's own libraries.
enum { IN_BINDING = -2, IN_PROGRAM = -3 };

enum { FIRST_SLOTS = 32, DEEPEST_BINDING = 10 };

static struct site_slot *probe(struct site_slot *slots, size_t count, const void *what,
                               const void *where) {
  size_t at = (((uintptr_t)what * 31 + (uintptr_t)where) * 0x9E3779B97F4A7C15U) >> 40;
  for (;; at++) {
    struct site_slot *slot = &slots[at & (count - 1)];
    if (!slot->used || (slot->what == what && slot->where == where))
      return slot;
  }
}

static const struct site_slot *known(struct thread *thread, const void *what, const void *where) {
  const struct site_slot *slot =
      thread->slots ? probe(thread->slots, thread->slot_count, what, where) : NULL;
  return slot && slot->used ? slot : NULL;
}

static int32_t remember(struct thread *thread, const void *what, const void *where, int32_t site) {
  if (2 * thread->slots_used >= thread->slot_count) {
    size_t count = thread->slots ? 2 * thread->slot_count : FIRST_SLOTS;
    struct site_slot *slots = calloc(count, sizeof *slots);
    if (!slots) {
      host_out_of_memory();
      return site;
    }
    for (size_t i = 0; thread->slots && i < thread->slot_count; i++)
      if (thread->slots[i].used)
        *probe(slots, count, thread->slots[i].what, thread->slots[i].where) = thread->slots[i];
    free(thread->slots);
    thread->slots = slots;
    thread->slot_count = count;
  }
  *probe(thread->slots, thread->slot_count, what, where) =
      (struct site_slot){what, where, site, true};
  thread->slots_used++;
  return site;
}

static const struct link_map *module_of(const void *address, Dl_info *symbol) {
  struct link_map *module = NULL;
  return address && dladdr1(address, symbol, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

static int32_t define(struct thread *thread, enum site_sort sort, const char *name,
                      const void *address) {
  Dl_info symbol;
  const struct link_map *module = module_of(address, &symbol);
  struct place place = {.module = "", .caller = "", .source = ""};
  if (module) {
    place.module = module->l_name;
    place.address = (int64_t)((uintptr_t)address - module->l_addr);
    host_locate(&place);
  }
  struct site_record record = {.head.number = thread->sites,
                               .sort = sort,
                               .address = place.address,
                               .module_size = place.module_size,
                               .module_changed = place.module_changed};
  const char *texts[] = {name, place.module, place.caller, place.source};
  log_definition(thread, SITE, &record.head, sizeof record, NULL, 0, texts, 4);
  return thread->sites++;
}

static bool is_in_binding(struct thread *thread, const void *address) {
  const struct site_slot *slot = known(thread, NULL, address);
  if (slot)
    return slot->site == IN_BINDING;
  Dl_info symbol;
  const struct link_map *module = module_of(address, &symbol);
  bool binding = module && host_is_binding(module->l_name);
  return remember(thread, NULL, address, binding ? IN_BINDING : IN_PROGRAM) == IN_BINDING;
}

// Fortran's mpi_alltoallv asks for the communicator's size, which the program did not.
static bool is_errand(const char *name, const void *from) {
  Dl_info symbol;
  return module_of(from, &symbol) && symbol.dli_sname &&
         !strcasestr(symbol.dli_sname, strchr(name, '_') + 1);
}

// The first return address outside MPI's libraries, beyond one within them.
static RARE const void *beyond_binding(struct thread *thread, const void *from) {
  void *frames[DEEPEST_BINDING];
  int count = backtrace(frames, DEEPEST_BINDING);
  int at = 0;
  while (at < count && frames[at] != from)
    at++;
  while (at < count && is_in_binding(thread, frames[at]))
    at++;
  return at < count ? frames[at] : NULL;
}

static RARE int32_t first_call(struct thread *thread, const char *name, bool essential,
                               const void *from) {
  int32_t site = !from || !is_in_binding(thread, from) ? define(thread, MPI_CALL, name, from)
                 : !essential && is_errand(name, from) ? NO_SITE
                                                       : IN_BINDING;
  return remember(thread, name, from, site);
}

int32_t site_of_call(struct thread *thread, const char *name, bool essential, const void *from) {
  const struct site_slot *slot = known(thread, name, from);
  int32_t site = slot ? slot->site : first_call(thread, name, essential, from);
  if (site != IN_BINDING)
    return site;
  from = beyond_binding(thread, from);
  slot = known(thread, name, from);
  return slot ? slot->site : first_call(thread, name, essential, from);
}

int32_t site_of_function(struct thread *thread, const void *entry) {
  const struct site_slot *slot = known(thread, entry, entry);
  return slot ? slot->site
              : remember(thread, entry, entry, define(thread, INSTRUMENTED_FUNCTION, "", entry));
}

int32_t site_of_text(struct thread *thread, enum site_sort sort, const char *name) {
  const void *hash = (const void *)(uintptr_t)hash_text(sort, name);
  const struct site_slot *slot = known(thread, hash, thread);
  return slot ? slot->site : remember(thread, hash, thread, define(thread, sort, name, NULL));
}

int32_t site_of_crash(struct thread *thread, void *const *frames, int count) {
  // The handler and the kernel's return from it come first. The next is no return address.
  for (int at = 2; at < count; at++) {
    Dl_info symbol;
    const struct link_map *module = module_of(frames[at], &symbol);
    if (module && !strstr(module->l_name, "/libc.") && !strstr(module->l_name, "/libstdc++.") &&
        !strstr(module->l_name, "/libgfortran."))
      return define(thread, MPI_CALL, "", (const char *)frames[at] + (at == 2));
  }
  return NO_SITE;
}

bool is_first_fault(struct thread *thread, const char *kind, int32_t site, int32_t other) {
  const void *hash =
      (const void *)(uintptr_t)hash_text(mix(mix(1, (uint64_t)site), (uint64_t)other), kind);
  bool first = !known(thread, hash, &thread->slots);
  if (first)
    remember(thread, hash, &thread->slots, site);
  return first;
}
