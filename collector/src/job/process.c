// The collector in a process of a real job. It does nothing until the process calls MPI_Init.
#include "job.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static __thread struct file *own __attribute__((tls_model("initial-exec")));
static pthread_key_t at_thread_exit;
static atomic_bool entered_before, has_sessions;

static RARE struct thread *begin_thread(void) {
  own = file_take();
  if (!own)
    return NULL;
  pthread_setspecific(at_thread_exit, own);
  regions_catch_up(&own->thread);
  return &own->thread;
}

struct thread *host_thread(void) {
  if (!atomic_load_explicit(&recording, memory_order_acquire))
    return NULL;
  return own ? &own->thread : begin_thread();
}

bool host_is_in_mpi(void) { return own && own->thread.inside; }

void host_pause(void) {}

void host_resume(void) {}

bool host_is_binding(const char *module) {
  const char *name = strrchr(module, '/');
  name = name ? name + 1 : module;
  static const char *const prefixes[] = {"libmpi.",    "libmpi_",   "libmpich",
                                         "libmpifort", "libmpicxx", "libfmpich"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
      return true;
  return false;
}

struct search {
  int passed_over;
  char path[PATH_MAX];
};

static int next_mpi_library(struct dl_phdr_info *module, size_t size, void *data) {
  struct search *search = data;
  (void)size;
  if (!host_is_binding(module->dlpi_name) || search->passed_over-- > 0)
    return 0;
  return snprintf(search->path, sizeof search->path, "%s", module->dlpi_name);
}

void *host_symbol(const char *name) {
  // A program has copies of the handles that it names, and those are the ones in use.
  void *found = dlsym(strncmp(name, "PMPI_", 5) ? RTLD_DEFAULT : RTLD_NEXT, name);
  // Python loads MPI where only its own module sees it.
  for (int library = 0; !found; library++) {
    struct search search = {.passed_over = library};
    if (!dl_iterate_phdr(next_mpi_library, &search))
      break;
    void *handle = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
    found = handle ? dlsym(handle, name) : NULL;
  }
  return found;
}

void host_locate(struct place *place) {
  static __thread char path[PATH_MAX];
  struct stat file;
  if (realpath(*place->module ? place->module : "/proc/self/exe", path) && !stat(path, &file)) {
    place->module = path;
    place->module_size = file.st_size;
    place->module_changed = file.st_mtime;
  } else {
    place->module = "";
  }
}

static void end_thread(void *file) {
  own = NULL;
  file_give_back(file);
}

__attribute__((destructor)) static void end_process(void) {
  if (own && rank_header()) {
    pthread_setspecific(at_thread_exit, NULL);
    end_thread(own);
  }
  rank_end(EXITED, 0);
}

static bool is_our_mpi(void) {
#ifdef OPEN_MPI
  return host_symbol("ompi_mpi_comm_world");
#else
  return !host_symbol("ompi_mpi_comm_world");
#endif
}

static void describe_library(char *into, size_t size) {
  char version[16384] = ""; // Room for any MPI's, whichever this was built for.
  int length = 0;
  REAL(Get_library_version)(version, &length);
  (void)snprintf(into, size, "%.*s", (int)strcspn(version, "\n"), version);
}

static void start(const struct call *init, int64_t entered) {
  struct header header = {.version = FORMAT_VERSION};
  describe_library(header.library, sizeof header.library);
  if (!is_our_mpi()) {
    char text[512];
    (void)snprintf(text, sizeof text,
                   "the collector was built for another MPI than the program's (%.100s): name "
                   "the program's own compiler in MPICC",
                   header.library);
    files_leave_note(text);
    return;
  }
  const char *node = getenv("ECHOGRAM_NODE");
  if (node && *node)
    (void)snprintf(header.node, sizeof header.node, "%s", node);
  else
    gethostname(header.node, sizeof header.node - 1);
  REAL(Comm_rank)(MPI_COMM_WORLD, &header.rank);
  REAL(Comm_size)(MPI_COMM_WORLD, &header.ranks);
  clocks_start(&header, regions_earliest(entered));
  if (!files_start(&header) || pthread_key_create(&at_thread_exit, end_thread))
    return;
  // Thread 0's file is this thread's before any other can ask for one.
  own = file_take();
  pthread_setspecific(at_thread_exit, own);
  recording = true;
  struct thread *thread = &own->thread;
  regions_catch_up(thread);
  log_call(thread, ENTER, site_of_call(thread, init->function->name, true, init->from), entered);
  log_call(thread, LEAVE, 0, host_now());
  if (is_check_asked()) {
    thread->inside = true;
    log_checks(thread);
    failures_start();
    threads_start();
    thread->inside = false;
  }
}

static int init(struct call *call) {
  const char *out = getenv("ECHOGRAM_OUT");
  if (!out || !*out || atomic_exchange(&entered_before, true))
    return call_real(call);
  now_start();
  int64_t entered = host_now();
  starting_mpi = true;
  int result = call_real(call);
  if (result == MPI_SUCCESS)
    start(call, entered);
  starting_mpi = false;
  return result;
}

// There is no rank to record yet, so MPI is started for the fault's sake. It would end the job too.
void host_unrecorded(struct call *call) {
  has_sessions |= strstr(call->function->name, "_Session_") != NULL;
  if (entered_before || has_sessions || call->function->anytime || !is_check_asked())
    return;
  static struct function first = {.name = "MPI_Init"};
  word none[MOST_ARGUMENTS] = {0};
  first.real = needed_symbol("PMPI_Init");
  init(&(struct call){.function = &first, .arguments = none});
  struct thread *thread = host_thread();
  if (thread)
    log_fault(thread, "invalid_argument",
              site_of_call(thread, call->function->name, true, call->from), NO_SITE,
              "it is called before MPI_Init");
  (void)fprintf(stderr, "%s is called before MPI_Init, which ends the job\n", call->function->name);
  REAL(Abort)(MPI_COMM_WORLD, 1);
}

static int finalize(struct call *call) {
  struct thread *thread = host_thread();
  if (thread) {
    thread->inside = true;
    int32_t site = site_of_call(thread, call->function->name, true, call->from);
    if (checking && thread->rank->finalized)
      log_fault(thread, "invalid_argument", site, NO_SITE, "it is called after MPI_Finalize");
    log_call(thread, ENTER, site, host_now());
  }
  clocks_finish(rank_header());
  int result = call_real(call);
  if (thread) {
    log_call(thread, LEAVE, result, host_now());
    thread->rank->finalized = true;
    thread->inside = false;
  }
  return result;
}

const struct handler init_handler = {.instead = init};
const struct handler finalize_handler = {.instead = finalize};
