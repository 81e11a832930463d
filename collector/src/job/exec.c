// A job script or a launcher may set LD_PRELOAD to another tool. The collector is then added to it
// again. A process that is started without LD_PRELOAD or without ECHOGRAM_OUT is left alone.
#include "job.h"

#include <dlfcn.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

// These run after vfork, where memory can come only from the stack.
enum { MOST_VARIABLES = 4096, LONGEST_PRELOAD = 4096 };

static const char PRELOAD[] = "LD_PRELOAD=", OUT[] = "ECHOGRAM_OUT=";

static struct {
  const char *collector;
  __typeof__(&execve) execve, execvpe;
  __typeof__(&execv) execv, execvp;
  __typeof__(&posix_spawn) posix_spawn, posix_spawnp;
} real;

// Another library's constructor may start a process before this one has run.
__attribute__((constructor)) static void prepare(void) {
  if (real.collector)
    return;
  real.execve = look_up(RTLD_NEXT, "execve");
  real.execvpe = look_up(RTLD_NEXT, "execvpe");
  real.execv = look_up(RTLD_NEXT, "execv");
  real.execvp = look_up(RTLD_NEXT, "execvp");
  real.posix_spawn = look_up(RTLD_NEXT, "posix_spawn");
  real.posix_spawnp = look_up(RTLD_NEXT, "posix_spawnp");
  real.collector = collector_path();
}

// It may be one that was built for another MPI, by an inner 'echogram record'.
bool has_collector(const char *libraries) {
  prepare();
  return strstr(libraries, real.collector) || strstr(libraries, "echogram/collector-");
}

// How much room the changed environment needs; none if it stays as it is.
struct change {
  size_t variables, bytes, at;
};

static struct change change_of(char *const *environment) {
  struct change change = {0};
  bool recorded = false;
  prepare();
  for (; environment && environment[change.variables]; change.variables++) {
    const char *variable = environment[change.variables];
    recorded |= !strncmp(variable, OUT, sizeof OUT - 1);
    if (!strncmp(variable, PRELOAD, sizeof PRELOAD - 1) && variable[sizeof PRELOAD - 1] &&
        !has_collector(variable)) {
      change.at = change.variables;
      change.bytes = strlen(variable) + 1 + strlen(real.collector);
    }
  }
  bool fits = change.variables < MOST_VARIABLES && change.bytes < LONGEST_PRELOAD;
  return recorded && fits && change.bytes ? change : (struct change){0};
}

static char *const *apply(struct change change, char *const *environment, char **copy, char *text) {
  if (!change.bytes)
    return environment;
  memcpy(copy, environment, (change.variables + 1) * sizeof *copy);
  stpcpy(stpcpy(stpcpy(text, environment[change.at]), ":"), real.collector);
  copy[change.at] = text;
  return copy;
}

#define WITH_COLLECTOR(changed, environment)                                                       \
  struct change change = change_of(environment);                                                   \
  char *copy[change.variables + 1], text[change.bytes + 1];                                        \
  char *const *const changed = apply(change, environment, copy, text)

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[]) {
  WITH_COLLECTOR(changed, environment);
  return real.execve(path, arguments, changed);
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const environment[]) {
  WITH_COLLECTOR(changed, environment);
  return real.execvpe(file, arguments, changed);
}

EXPORTED int execv(const char *path, char *const arguments[]) {
  WITH_COLLECTOR(changed, environ);
  return change.bytes ? real.execve(path, arguments, changed) : real.execv(path, arguments);
}

EXPORTED int execvp(const char *file, char *const arguments[]) {
  WITH_COLLECTOR(changed, environ);
  return change.bytes ? real.execvpe(file, arguments, changed) : real.execvp(file, arguments);
}

EXPORTED int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const arguments[],
                         char *const environment[]) {
  WITH_COLLECTOR(changed, environment);
  return real.posix_spawn(child, path, actions, attributes, arguments, changed);
}

EXPORTED int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const arguments[],
                          char *const environment[]) {
  WITH_COLLECTOR(changed, environment);
  return real.posix_spawnp(child, file, actions, attributes, arguments, changed);
}

// AddressSanitizer would end any program in which a preloaded library comes before it.
EXPORTED const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
