// The collector in an SMPI simulation: all ranks are actors of one process, and their records go
// into SimGrid's trace.
#include "../check/check.h"
#include "flush.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct simulated {
  struct thread thread; // First, so that either is the other.
  struct rank rank;
  int number, blocks;
};

// An address in the program, which every rank has a copy of.
struct located {
  int64_t address;
  char *module, *caller, *source;
  struct located *next;
};

static struct buffer by_actor, line;
static size_t actors;
static struct located *located;
static const char *program = "";

// The simulated program is the first argument of SimGrid's launcher.
__attribute__((constructor)) static void note_program(int count, char **arguments) {
  const char *whole = count > 1 ? realpath(arguments[1], NULL) : NULL;
  program = whole ? whole : "";
}

static struct simulated *self(void) {
  size_t actor = actors && sg_actor_self() ? (size_t)sg_actor_self_get_pid() : actors;
  return actor < actors ? ((struct simulated **)by_actor.bytes)[actor] : NULL;
}

struct thread *host_thread(void) {
  return (struct thread *)self();
}

int64_t host_now(void) { return (int64_t)(simgrid_get_clock() * 1e9 + 0.5); }

// SMPI turns the real time between two calls into simulated time, and ours must not be part of it.
void host_pause(void) { smpi_bench_end(); }

void host_resume(void) { smpi_bench_begin(); }

void host_meet_watcher(struct thread *thread) { (void)thread; }

int32_t host_site(struct call *call, bool essential) {
  return site_of_call(call->thread, call->function->name, essential, call->from);
}

// SMPI itself explains a call that fails, and a signal ends all ranks at once.
void host_unrecorded(struct call *call) { (void)call; }
void host_before_checked(struct call *call) { (void)call; }
void host_after_checked(struct call *call) { (void)call; }
void host_end_checked(struct call *call) { (void)call; }

void host_out_of_memory(void) {
  (void)fputs("echogram: out of memory\n", stderr);
  abort();
}

void *host_symbol(const char *name) { return dlsym(RTLD_NEXT, name); }

enum owner host_owner(const void *address) {
  Dl_info symbol;
  return dladdr(address, &symbol) && strstr(symbol.dli_fname, "/libsimgrid.") ? MPI_ITSELF
                                                                              : PROGRAM;
}

bool host_is_wrapped(const char *name) {
  (void)name;
  return false;
}

bool host_has_world(void) { return true; }

MPI_Group host_world_group(void) {
  MPI_Group world;
  REAL(Comm_group)(MPI_COMM_WORLD, &world);
  return world;
}

void host_write(struct thread *thread, const void *record, size_t size, int64_t time) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const unsigned char *bytes = record;
  char *text = buffer_reserve(&line, 32 + 2 * size);
  char *end = text + snprintf(text, 32, "#@ mpi %d ", ((struct simulated *)thread)->number);
  (void)time;
  for (size_t bit = 0; bit < 8 * size; bit += 6) {
    unsigned pair = (unsigned)bytes[bit / 8] << 8 | (bit / 8 + 1 < size ? bytes[bit / 8 + 1] : 0);
    *end++ = digits[pair >> (10 - bit % 8) & 63];
  }
  *end++ = '\n';
  trace_add(text, (size_t)(end - text));
}

static char *read_line(FILE *in) {
  char *text = NULL;
  size_t size = 0;
  if (getline(&text, &size, in) <= 0 || text[0] == '?' || strstr(text, ":?")) {
    free(text);
    return NULL;
  }
  text[strcspn(text, "\n")] = '\0';
  if (strstr(text, " (discriminator"))
    *strstr(text, " (discriminator") = '\0';
  return text;
}

// The trace must tell the lines by itself, since the program may be gone when it is replayed.
static void ask_addr2line(struct located *place) {
  char address[32];
  (void)snprintf(address, sizeof address, "%llx", (long long)place->address - 1);
  char *arguments[] = {"addr2line", "-fCse", place->module, address, NULL}, *nothing[] = {NULL};
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return;
  pid_t child = 0;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  bool started = !posix_spawnp(&child, arguments[0], &actions, NULL, arguments, nothing);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  FILE *answer = fdopen(ends[0], "r");
  if (answer) {
    place->caller = read_line(answer);
    place->source = read_line(answer);
    (void)fclose(answer);
  }
  while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR)
    ;
}

static const char *file_name(const char *path) {
  return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

void host_locate(struct place *place) {
  // Each rank runs a copy of the program, named after it and deleted once it is loaded.
  const char *name = file_name(program);
  bool copy = *name && !strncmp(file_name(place->module), name, strlen(name));
  const char *module = copy ? program : place->module;
  struct located *known = located;
  while (known && (known->address != place->address || strcmp(known->module, module) != 0))
    known = known->next;
  if (!known) {
    known = calloc(1, sizeof *known);
    if (!known || !(known->module = strdup(module)))
      host_out_of_memory();
    known->address = place->address;
    known->next = located;
    located = known;
    ask_addr2line(known);
    if (!known->source && trace_call_location())
      known->source = strdup(trace_call_location());
  }
  *place = (struct place){.module = "",
                          .caller = known->caller ? known->caller : "",
                          .source = known->source ? known->source : ""};
}

// SimGrid's own trace has this call. From its end on, the rank's calls are recorded here.
static int init(struct call *call) {
  int result = call_real(call);
  if (result != MPI_SUCCESS || self() || !trace_is_for(true))
    return result;
  size_t actor = (size_t)sg_actor_self_get_pid();
  struct simulated **all = buffer_reserve(&by_actor, (actors + actor + 1) * sizeof(void *));
  while (actors <= actor)
    all[actors++] = NULL;
  struct simulated *rank = all[actor] = calloc(1, sizeof *rank);
  if (!rank)
    host_out_of_memory();
  pthread_mutex_init(&rank->rank.lock, NULL);
  rank->thread.rank = &rank->rank;
  REAL(Comm_rank)(MPI_COMM_WORLD, &rank->number);
  if (is_check_asked())
    checks_start(&rank->thread);
  return result;
}

static void log_block(const char *name) {
  struct thread *thread = host_thread();
  struct simulated *rank = self();
  if (!thread || thread->depth || (!name && !rank->blocks))
    return;
  host_pause();
  rank->blocks += name ? 1 : -1;
  log_call(thread, name ? ENTER : LEAVE, name ? site_of_text(thread, BLOCK, name) : 0, host_now());
  host_resume();
}

__attribute__((visibility("default"))) void echogram_collector_begin(const char *name) {
  log_block(name ? name : "?");
}

__attribute__((visibility("default"))) void echogram_collector_end(void) { log_block(NULL); }

const struct handler init_handler = {.instead = init};
