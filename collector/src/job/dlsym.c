// Julia and ctypes look MPI's functions up in its library, and some tools ask for the next one of a
// name. Where dlsym would give MPI's own function, it gives the wrapper that calls that function.
#include "job.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#if defined __x86_64__ && !defined __ILP32__

typedef void *lookup(void *handle, const char *name);

// Sanitizers call dlsym while they start, when neither their checks nor strncmp work yet.
#define EARLY __attribute__((no_sanitize("address", "undefined")))

static EARLY lookup *real_dlsym(void) {
  static _Atomic(lookup *) real;
  if (!real) {
    lookup *own = (lookup *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    real = (lookup *)own(RTLD_NEXT, "dlsym"); // Another library may stand in for it too.
  }
  return real;
}

__attribute__((noinline)) void *look_up(void *handle, const char *name) {
  void *found = real_dlsym()(handle, name);
  __asm__ volatile(""); // No jump in place of the call: RTLD_NEXT goes by the return address.
  return found;
}

// What RTLD_NEXT finds for a library that comes after the collector.
static void *next_after(const void *caller, const char *name) {
  Dl_info symbol;
  struct link_map *module = NULL, *definer = NULL;
  if (!dladdr1(caller, &symbol, (void **)&module, RTLD_DL_LINKMAP))
    return NULL;
  while ((module = module->l_next)) {
    void *handle = dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD);
    void *found = handle ? look_up(handle, name) : NULL;
    if (handle)
      dlclose(handle);
    if (found && dladdr1(found, &symbol, (void **)&definer, RTLD_DL_LINKMAP) && definer == module)
      return found;
  }
  return NULL;
}

static __thread void *wrapper;

static void *give_wrapper(void *handle, const char *name) {
  (void)handle, (void)name, (void)dlerror();
  return wrapper;
}

// Fails, with the loader's own message.
static void *give_nothing(void *handle, const char *name) {
  (void)handle;
  return look_up(RTLD_NEXT, name);
}

static lookup *choose_for_mpi(void *handle, const char *name, const void *caller) {
  void *found = handle == RTLD_NEXT ? next_after(caller, name) : look_up(handle, name);
  if (!found)
    return real_dlsym();
  if (is_ours(found))
    return host_symbol(name) ? real_dlsym() : give_nothing;
  char profiled[LONGEST_NAME];
  (void)snprintf(profiled, sizeof profiled, "%s%s", *name == 'P' ? "" : "P", name);
  void *self = dlopen(collector_path(), RTLD_LAZY | RTLD_NOLOAD);
  wrapper = self ? look_up(self, profiled) : NULL;
  return is_ours(wrapper) && are_together(found, host_symbol(profiled)) ? give_wrapper
                                                                        : real_dlsym();
}

// Gives the function that is to answer.
__attribute__((used)) EARLY lookup *choose_dlsym(void *handle, const char *name,
                                                 const void *caller) {
  const char *bare = name ? name + (*name == 'P') : "";
  bool of_mpi = bare[0] == 'M' && bare[1] == 'P' && bare[2] == 'I' && bare[3] == '_';
  return of_mpi && out_folder() ? choose_for_mpi(handle, name, caller) : real_dlsym();
}

// The real dlsym must see its caller's return address, which only a jump keeps for certain.
__asm__(".pushsection .text\n"
        ".globl dlsym\n"
        ".type dlsym, @function\n"
        "dlsym:\n"
        ".cfi_startproc\n"
        "  endbr64\n"
        "  mov (%rsp), %rdx\n"
        "  sub $24, %rsp\n"
        ".cfi_adjust_cfa_offset 24\n"
        "  mov %rdi, (%rsp)\n"
        "  mov %rsi, 8(%rsp)\n"
        "  call choose_dlsym\n"
        "  mov (%rsp), %rdi\n"
        "  mov 8(%rsp), %rsi\n"
        "  add $24, %rsp\n"
        ".cfi_adjust_cfa_offset -24\n"
        "  jmp *%rax\n"
        ".cfi_endproc\n"
        ".size dlsym, . - dlsym\n"
        ".popsection");

#else

// On other processors, what is called through dlsym is not recorded.
void *look_up(void *handle, const char *name) { return dlsym(handle, name); }

#endif
