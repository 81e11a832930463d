// Numbers the places that calls are made from, and defines each before its first use.
#include "log.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

// The site of a call that comes through a binding or a tool is found anew each time.
enum { IN_WRAPPER = -2 };

// Unwinding costs by the frame, and a binding has only one or two.
enum { FIRST_SLOTS = 32, USUAL_WRAPPERS = 10, DEEPEST_WRAPPERS = 64, MOST_HELPERS = 4 };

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
  struct site_slot *slot = probe(thread->slots, thread->slot_count, what, where);
  thread->slots_used += !slot->used;
  *slot = (struct site_slot){what, where, site, true};
  return site;
}

const struct link_map *module_of(const void *address, Dl_info *symbol) {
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

enum owner owner_of(struct thread *thread, const void *address) {
  const struct site_slot *slot = known(thread, NULL, address);
  return (enum owner)(slot ? slot->site : remember(thread, NULL, address, host_owner(address)));
}

// Fortran's mpi_alltoallv asks for the communicator's size, which the program did not.
static bool is_errand(const char *name, const void *from) {
  Dl_info symbol;
  return module_of(from, &symbol) && symbol.dli_sname &&
         !strcasestr(symbol.dli_sname, strchr(name, '_') + 1);
}

static int index_of(const void *address, void *const *frames, int count) {
  int at = 0;
  while (at < count && frames[at] != address)
    at++;
  return at;
}

// A tool that is linked into the program can call MPI from helpers that look like the program's
// own functions. They are known by its wrapper of the same call, just above them.
static void note_helpers(struct thread *thread, const char *name, const void *from) {
  void *frames[2 * USUAL_WRAPPERS];
  int count = backtrace(frames, 2 * USUAL_WRAPPERS), first = index_of(from, frames, count);
  for (int at = first; at < count && at <= first + MOST_HELPERS; at++) {
    Dl_info symbol;
    if (owner_of(thread, frames[at]) == PROGRAM)
      continue;
    if (module_of(frames[at], &symbol) && symbol.dli_sname && !strcmp(symbol.dli_sname, name))
      while (at-- > first)
        remember(thread, NULL, frames[at], WRAPPER);
    return;
  }
}

// The first return address in the program, beyond one that is not.
static RARE const void *beyond_wrappers(struct thread *thread, const void *from, int most) {
  void *frames[DEEPEST_WRAPPERS];
  int count = backtrace(frames, most), at = index_of(from, frames, count);
  while (at < count && owner_of(thread, frames[at]) != PROGRAM)
    at++;
  return at < count ? frames[at] : NULL;
}

static RARE int32_t first_call(struct thread *thread, const char *name, bool essential,
                               const void *from) {
  if (from && host_is_wrapped(name))
    note_helpers(thread, name, from);
  int32_t site = !from || owner_of(thread, from) == PROGRAM ? define(thread, MPI_CALL, name, from)
                 : !essential && is_errand(name, from)      ? NO_SITE
                                                            : IN_WRAPPER;
  return remember(thread, name, from, site);
}

int32_t site_of_call(struct thread *thread, const char *name, bool essential, const void *from) {
  const struct site_slot *slot = known(thread, name, from);
  int32_t site = slot ? slot->site : first_call(thread, name, essential, from);
  while (site == IN_WRAPPER) {
    const void *near = beyond_wrappers(thread, from, USUAL_WRAPPERS);
    from = near ? near : beyond_wrappers(thread, from, DEEPEST_WRAPPERS);
    slot = known(thread, name, from);
    site = slot ? slot->site : first_call(thread, name, true, from);
  }
  return site;
}

int32_t site_of_place(struct thread *thread, enum site_sort sort, const char *name,
                      const void *address) {
  const struct site_slot *slot = known(thread, name, address);
  return slot ? slot->site : remember(thread, name, address, define(thread, sort, name, address));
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

int32_t define_stacked_site(struct thread *thread, int32_t plain_site, int32_t frame,
                            int32_t python_frame) {
  if (plain_site == NO_SITE || frame == NO_FRAME)
    return plain_site;
  struct stacked_site_record record = {.head = head_of(STACKED_SITE, thread->sites, sizeof record),
                                       .plain_site = plain_site,
                                       .frame = frame,
                                       .python_frame = python_frame};
  host_write(thread, &record, sizeof record, 0);
  return thread->sites++;
}

int32_t site_of_stack(struct thread *thread, int32_t plain_site, int32_t frame,
                      int32_t python_frame) {
  // No name or function lies at such an address.
  const void *what = (const void *)~(uintptr_t)plain_site;
  const void *where = (const void *)(uintptr_t)((uint64_t)python_frame << 32 | (uint32_t)frame);
  const struct site_slot *slot = known(thread, what, where);
  return slot ? slot->site
              : remember(thread, what, where,
                         define_stacked_site(thread, plain_site, frame, python_frame));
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
