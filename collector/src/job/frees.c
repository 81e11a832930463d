// Lets the checks see free and realloc. The collector exports neither, so a job without the checks
// is not touched. With them, the entries that the modules call through are pointed here. Those that
// give the functions' addresses stay, so no comparison of pointers changes.
#include "job.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void (*real_free)(void *block);
static void *(*real_realloc)(void *block, size_t size);
static size_t (*real_size)(void *block);

struct span host_stack(void) {
  static __thread struct span own;
  pthread_attr_t attributes;
  if (!own.to && !pthread_getattr_np(pthread_self(), &attributes)) {
    void *lowest = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    own = (struct span){(int64_t)lowest, (int64_t)lowest + (int64_t)size};
  }
  return own;
}

struct release {
  const char *name;
  const void *from, *frame;
};

static int32_t plain_site(const void *context) {
  const struct release *release = context;
  return site_of_call(host_thread(), release->name, true, release->from);
}

static int32_t site_of_release(const void *context) {
  const struct release *release = context;
  return stack_site(
      ((struct file *)host_thread())->stacks,
      &(struct stacked_call){release->name, release->frame, plain_site, release, false});
}

static void note(void *block, struct release release) {
  if (!block || !lifetimes_are_guarded() || host_is_in_mpi())
    return;
  struct span bytes = {(int64_t)block, (int64_t)block + (int64_t)real_size(block)};
  int saved = errno;
  struct thread *thread = lifetimes_may_end_in(bytes) ? host_thread() : NULL;
  if (thread) {
    thread_hold(thread);
    lifetimes_end(thread, bytes, site_of_release, &release);
    thread_release(thread);
  }
  errno = saved;
}

static void watched_free(void *block) {
  note(block, (struct release){"free", __builtin_return_address(0), __builtin_frame_address(0)});
  real_free(block);
}

static void *watched_realloc(void *block, size_t size) {
  note(block, (struct release){"realloc", __builtin_return_address(0), __builtin_frame_address(0)});
  return real_realloc(block, size);
}

// NULL if the program, or a library before the collector, has one of its own.
static void *allocator_function(const char *name) {
  void *found = look_up(RTLD_NEXT, name);
  return found == look_up(RTLD_DEFAULT, name) ? found : NULL;
}

static bool find_allocator(void) {
  real_free = (void (*)(void *))allocator_function("free");
  real_realloc = (void *(*)(void *, size_t))allocator_function("realloc");
  real_size = (size_t(*)(void *))allocator_function("malloc_usable_size");
  return are_together((void *)real_free, (void *)real_realloc) &&
         are_together((void *)real_free, (void *)real_size);
}

struct module {
  int passed_over;
  char path[PATH_MAX];
  struct span fixed; // The pages that the loader has made read-only.
  unsigned long long loads;
};

static int describe_module(struct dl_phdr_info *info, size_t size, void *data) {
  struct module *module = data;
  (void)size;
  if (module->passed_over-- > 0)
    return 0;
  module->loads = info->dlpi_adds;
  module->fixed = (struct span){0, 0};
  for (int i = 0; i < info->dlpi_phnum; i++) {
    int64_t from = (int64_t)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr), page = getpagesize();
    if (info->dlpi_phdr[i].p_type == PT_GNU_RELRO)
      module->fixed =
          (struct span){from & -page, (from + (int64_t)info->dlpi_phdr[i].p_memsz) & -page};
  }
  (void)snprintf(module->path, sizeof module->path, "%s", info->dlpi_name);
  return 1;
}

static void redirect(void **entry, struct span fixed, void *to) {
  size_t size = (size_t)getpagesize();
  void *page = (void *)((uintptr_t)entry & -size);
  bool is_fixed = (int64_t)entry >= fixed.from && (int64_t)entry < fixed.to;
  if (is_fixed && mprotect(page, size, PROT_READ | PROT_WRITE))
    return;
  __atomic_store_n(entry, to, __ATOMIC_RELEASE);
  if (is_fixed)
    mprotect(page, size, PROT_READ);
}

static uintptr_t dynamic_value(const struct link_map *map, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *each = map->l_ld; each && each->d_tag != DT_NULL; each++)
    if (each->d_tag == tag)
      return each->d_un.d_val;
  return 0;
}

// The loader has added the module's base on most kinds of processor.
static const void *dynamic_table(const struct link_map *map, ElfW(Sxword) tag) {
  uintptr_t value = dynamic_value(map, tag);
  return (const void *)(value < map->l_addr ? value + map->l_addr : value);
}

static void watch_module(void *handle, const struct link_map *map, struct span fixed) {
  const ElfW(Rela) *entries = dynamic_table(map, DT_JMPREL);
  const ElfW(Sym) *symbols = dynamic_table(map, DT_SYMTAB);
  const char *names = dynamic_table(map, DT_STRTAB);
  size_t size = dynamic_value(map, DT_PLTREL) == DT_RELA ? dynamic_value(map, DT_PLTRELSZ) : 0;
  for (size_t i = 0; i < size / sizeof *entries; i++) {
    const char *name = names + symbols[ELF64_R_SYM(entries[i].r_info)].st_name;
    bool frees = !strcmp(name, "free");
    if (!frees && strcmp(name, "realloc") != 0)
      continue;
    void **entry = (void **)(map->l_addr + entries[i].r_offset);
    void *real = frees ? (void *)real_free : (void *)real_realloc;
    // One that has not been used yet still points into its own module.
    if (*entry == real || (are_together(*entry, map->l_ld) && look_up(handle, name) == real))
      redirect(entry, fixed, frees ? (void *)watched_free : (void *)watched_realloc);
  }
}

static void watch_modules(void) {
  struct module module;
  for (int number = 0; module.passed_over = number, dl_iterate_phdr(describe_module, &module);
       number++) {
    // The handle keeps it loaded, and is given only when it has been relocated.
    void *handle = dlopen(*module.path ? module.path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    if (handle && !dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) && !is_ours(map->l_ld) &&
        !are_together(map->l_ld, (void *)real_free))
      watch_module(handle, map, module.fixed);
    if (handle)
      dlclose(handle);
  }
  (void)dlerror();
}

void host_watch_frees(void) {
#if defined __x86_64__ || defined __aarch64__ // Elsewhere an entry may be more than an address.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static unsigned long long loads;
  static bool possible;
  struct module first;
  first.passed_over = 0;
  if (pthread_mutex_trylock(&lock))
    return;
  dl_iterate_phdr(describe_module, &first);
  possible = loads ? possible : find_allocator();
  if (possible && loads != first.loads)
    watch_modules();
  loads = first.loads;
  pthread_mutex_unlock(&lock);
#endif
}
