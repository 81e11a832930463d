// Finds the functions that the collector stands in for. A call of MPI_Send goes where it would have
// gone without the collector: to a PMPI tool, to serial stubs, or to MPI. It is recorded on its way
// into MPI, so the order in which tools are loaded makes no difference.
#include "job.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

enum { CACHED_CALLERS = 64 };

// The value of function->next where that is MPI itself.
#define INTO_MPI ((void *)handle_call)

bool are_together(const void *one, const void *other) {
  Dl_info symbol;
  const struct link_map *module = module_of(one, &symbol);
  return module && module == module_of(other, &symbol);
}

bool is_ours(const void *address) { return are_together(address, (void *)is_ours); }

const char *collector_path(void) {
  Dl_info symbol;
  return dladdr((void *)is_ours, &symbol) ? symbol.dli_fname : "";
}

// In a library and those that it is linked to. The library then stays loaded, as what is found is
// kept.
static void *look_up_in(const char *library, const char *name) {
  void *handle = *library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = handle ? look_up(handle, name) : NULL;
  if (found && !is_ours(found))
    return found;
  if (handle)
    dlclose(handle);
  (void)dlerror(); // The failure is not the program's.
  return NULL;
}

struct search {
  int passed_over;
  char path[PATH_MAX];
};

static int next_library(struct dl_phdr_info *module, size_t size, void *data) {
  struct search *search = data;
  (void)size;
  if (!*module->dlpi_name || search->passed_over-- > 0)
    return 0;
  return snprintf(search->path, sizeof search->path, "%s", module->dlpi_name);
}

bool is_function_name(const char *name) { return !strncmp(name + (*name == 'P'), "MPI_", 4); }

static void *look_up_globally(const char *name) {
  // A program has copies of the handles that it names, and those are the ones in use.
  void *found = look_up(is_function_name(name) ? RTLD_NEXT : RTLD_DEFAULT, name);
  if (!found)
    (void)dlerror();
  return found;
}

// Python loads MPI where only its own module sees it.
static void *look_up_anywhere(const char *name) {
  void *found = NULL;
  for (int library = 0; !found; library++) {
    struct search search = {.passed_over = library};
    if (!dl_iterate_phdr(next_library, &search))
      break;
    found = look_up_in(search.path, name);
  }
  return found;
}

void *host_symbol(const char *name) {
  void *found = look_up_globally(name);
  return found ? found : look_up_anywhere(name);
}

// The loader looks first among the global libraries that were there when it loaded the caller.
void *symbol_for(const void *caller, const char *name) {
  Dl_info symbol;
  void *global = look_up(RTLD_NEXT, name);
  const struct link_map *own = module_of(caller, &symbol), *earlier = own,
                        *definer = module_of(global, &symbol);
  while (earlier && earlier != definer)
    earlier = earlier->l_prev;
  void *found = own && !earlier ? look_up_in(own->l_name, name) : NULL;
  found = found ? found : global;
  (void)dlerror(); // The failure is not the program's.
  return found ? found : look_up_anywhere(name);
}

static void *destination(const struct function *function, void *found) {
  return found && are_together(found, host_symbol(function->symbol)) ? INTO_MPI : found;
}

// Where nothing is global, each module of the program may be linked to an MPI or stubs of its own.
static RARE void *find_next(struct function *function, const void *from) {
  static __thread struct {
    const void *function, *from;
    void *next;
  } callers[CACHED_CALLERS];
  size_t at = mix((uintptr_t)function, (uintptr_t)from) % CACHED_CALLERS;
  if (callers[at].function == function && callers[at].from == from && callers[at].next)
    return callers[at].next;
  const char *name = function->symbol + 1;
  void *found = look_up_globally(name);
  if (found) {
    function->next = destination(function, found);
    return function->next;
  }
  Dl_info symbol;
  const struct link_map *caller = module_of(from, &symbol);
  found = caller ? look_up_in(caller->l_name, name) : NULL;
  callers[at].function = function;
  callers[at].from = from;
  return callers[at].next = destination(function, found ? found : host_symbol(name));
}

int dispatch(struct function *function, word *arguments, const void *from, const void *frame) {
  void *next = atomic_load_explicit(&function->next, memory_order_relaxed);
  if (!next)
    next = find_next(function, from);
  if (next == INTO_MPI)
    return handle_call(&(struct call){.function = function,
                                      .arguments = arguments,
                                      .from = from,
                                      .frame = frame,
                                      .by_mpi_name = true});
  return next ? call_with(next, arguments) : call_absent(function, arguments);
}

bool host_is_wrapped(const char *name) {
  char profiled[LONGEST_NAME];
  (void)snprintf(profiled, sizeof profiled, "P%s", name);
  return !is_ours(look_up(RTLD_DEFAULT, name)) ||
         !are_together(host_symbol(name), host_symbol(profiled));
}

static bool begins_with_any(const char *name, const char *const *prefixes) {
  while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
    prefixes++;
  return *prefixes;
}

static bool defines(const struct link_map *module, const void *address, const char *name) {
  return are_together(look_up_in(module->l_name, name), address);
}

// Such as MPI_Send or Fortran's mpi_send_, and not a function of the program's like mpi_setup.
static bool is_named_like_a_call(const char *name) {
  char profiled[LONGEST_NAME];
  if (!name || strncasecmp(name, "MPI_", 4) != 0)
    return false;
  (void)snprintf(profiled, sizeof profiled, "%c%s", *name == 'M' ? 'P' : 'p', name);
  return host_symbol(profiled);
}

enum owner host_owner(const void *address) {
  static const char *const components[] = {"mca_", "libmca_", "libopen-", NULL};
  static const char *const bindings[] = {"libmpi_",   "libmpich",  "libmpifort",
                                         "libmpicxx", "libfmpich", NULL};
  Dl_info symbol;
  const struct link_map *module = module_of(address, &symbol);
  if (!module)
    return PROGRAM;
  const char *slash = strrchr(module->l_name, '/'), *file = slash ? slash + 1 : module->l_name;
  if (begins_with_any(file, components) || defines(module, address, "PMPI_Init"))
    return MPI_ITSELF;
  return is_ours(address) || begins_with_any(file, bindings) ||
                 defines(module, address, "MPI_Init") || defines(module, address, "MPI_Finalize") ||
                 is_named_like_a_call(symbol.dli_sname)
             ? WRAPPER
             : PROGRAM;
}
