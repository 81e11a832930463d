// The calls that start and end MPI. Recording starts with MPI_Init or with the first session.
#include "sampler.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool entered_before, has_world;
static atomic_int sessions;

bool host_has_world(void) { return has_world; }

#ifdef MPI_SESSION_NULL
// Without MPI_COMM_WORLD, any open session tells the ranks.
static struct buffer open_sessions;
static pthread_mutex_t sessions_lock = PTHREAD_MUTEX_INITIALIZER;

static void note_session(MPI_Session session, bool open) {
  pthread_mutex_lock(&sessions_lock);
  MPI_Session *all = buffer_reserve(&open_sessions, ((size_t)sessions + 1) * sizeof(MPI_Session));
  if (all && open)
    all[sessions++] = session;
  for (int at = 0; all && !open && at < sessions; at++)
    if (all[at] == session)
      all[at] = all[--sessions];
  pthread_mutex_unlock(&sessions_lock);
}
#endif

MPI_Group host_world_group(void) {
  MPI_Group world = MPI_GROUP_EMPTY;
  if (has_world)
    REAL(Comm_group)(MPI_COMM_WORLD, &world);
#ifdef MPI_SESSION_NULL
  pthread_mutex_lock(&sessions_lock);
  if (!has_world && sessions)
    REAL(Group_from_session_pset)(*(MPI_Session *)open_sessions.bytes, "mpi://WORLD", &world);
  pthread_mutex_unlock(&sessions_lock);
#endif
  return world;
}

// Serial stubs have neither symbol, and handles of their own.
static bool is_our_mpi(void) {
#if defined OPEN_MPI
  return host_symbol("ompi_mpi_comm_world");
#elif defined MPICH
  return host_symbol("MPIR_Dup_fn");
#else
  return host_symbol("PMPI_Get_library_version") && !host_symbol("ompi_mpi_comm_world");
#endif
}

static void describe_library(char *into, size_t size) {
  char version[16384] = ""; // Room for any MPI's, whichever this was built for.
  int length = 0;
  REAL(Get_library_version)(version, &length);
  (void)snprintf(into, size, "%.*s", (int)strcspn(version, "\n"), version);
}

static void note_other_mpi(void) {
  char library[100], text[512];
  if (!host_symbol("PMPI_Get_library_version"))
    return;
  describe_library(library, sizeof library);
  (void)snprintf(text, sizeof text,
                 "the collector was built for another MPI than the program's (%s): name the "
                 "program's own compiler in MPICC",
                 library);
  files_leave_note(text);
}

static bool is_number(const char *variable, int number) {
  const char *text = getenv(variable);
  return text && strtol(text, NULL, 10) == number;
}

// Only of a rank that srun has started. Another launcher may pass on its own node's variables.
static const char *slurm_node(const struct header *header) {
  bool is_task =
      is_number("SLURM_PROCID", header->rank) && is_number("SLURM_STEP_NUM_TASKS", header->ranks);
  return is_task ? getenv("SLURMD_NODENAME") : NULL;
}

static void describe_rank(struct header *header) {
  describe_library(header->library, sizeof header->library);
  (void)snprintf(header->program, sizeof header->program, "%s", program_invocation_short_name);
  MPI_Group world = host_world_group();
  REAL(Group_rank)(world, &header->rank);
  REAL(Group_size)(world, &header->ranks);
  REAL(Group_free)(&world);
  const char *node = getenv("ECHOGRAM_NODE");
  node = node && *node ? node : slurm_node(header);
  if (node)
    (void)snprintf(header->node, sizeof header->node, "%s", node);
  else
    gethostname(header->node, sizeof header->node - 1);
}

static bool is_clocks_setting(const char *value) {
  const char *setting = getenv("ECHOGRAM_CLOCKS");
  return setting && !strcasecmp(setting, value);
}

static bool start_files(int64_t earliest) {
  struct header header = {.version = FORMAT_VERSION};
  char folder[PATH_MAX];
  describe_rank(&header);
  bool prepared = clocks_prepare(&header);
  bool willing = prepared && has_world && !is_clocks_setting("off");
  int descriptor = launch_join(&header, willing, folder), error = errno;
  bool with_messages =
      willing && (is_clocks_setting("on") || (descriptor >= 0 && launch_is_whole(&header, folder)));
  clocks_start(&header, earliest, with_messages);
  if (descriptor >= 0 && files_start(&header, folder, descriptor))
    return true;
  char text[PATH_MAX + 200];
  (void)snprintf(text, sizeof text, "rank %d cannot write to %s: %s", header.rank, out_folder(),
                 strerror(descriptor < 0 ? error : errno));
  files_leave_note(text);
  return false;
}

// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, the newest first. Libraries finish
// their messages in those callbacks, so the call counts from this one, which is the oldest.
static int on_finalize(MPI_Comm self, int key, void *value, void *extra) {
  (void)self, (void)key, (void)value, (void)extra;
  struct thread *thread = host_thread();
  if (thread && thread->depth) {
    call_write_entry(thread, &thread->open[thread->depth - 1]);
    thread->busy = true;
    epochs_end(thread, thread->open[thread->depth - 1].site, 0);
  }
  clocks_finish(rank_header());
  if (thread)
    thread->busy = false;
  return MPI_SUCCESS;
}

// MPI's own such callback is a symbol, which the collector cannot link to.
static int copy_nothing(MPI_Comm old, int key, void *extra, void *value, void *copy, int *copied) {
  (void)old, (void)key, (void)extra, (void)value, (void)copy;
  *copied = 0;
  return MPI_SUCCESS;
}

static void take_world(void) {
  int key = MPI_KEYVAL_INVALID;
  REAL(Comm_create_keyval)(copy_nothing, on_finalize, &key, NULL);
  REAL(Comm_set_attr)(MPI_COMM_SELF, key, NULL);
  REAL(Comm_free_keyval)(&key);
  if (checker)
    failures_take_world();
}

// Makes the first call that starts MPI. It is recorded afterwards, when the rank is known.
static int start(struct call *call, void (*started)(struct call *call)) {
  now_start();
  int64_t entered = host_now();
  starting_mpi = true;
  call->result = call_real(call);
  if (call->result == MPI_SUCCESS && is_our_mpi()) {
    int saved = errno;
    started(call);
    struct thread *thread = start_files(regions_earliest(entered)) ? process_start() : NULL;
    if (thread) {
      thread_hold(call->thread = thread);
      log_call(thread, ENTER, host_site(call, true), entered);
      watcher_start();
      log_call(thread, LEAVE, 0, host_now());
    }
    if (thread && is_check_asked()) {
      checks_start(thread);
      failures_start();
      threads_start();
    }
    if (has_world)
      take_world();
    if (thread)
      thread_release(thread);
    errno = saved;
  } else if (call->result == MPI_SUCCESS) {
    note_other_mpi();
  }
  starting_mpi = false;
  return call->result;
}

static bool is_first_start(void) { return out_folder() && !atomic_exchange(&entered_before, true); }

static void note_world(struct call *call) {
  (void)call;
  has_world = true;
}

static int init(struct call *call) {
  return is_first_start() ? start(call, note_world) : record_call(call);
}

// MPI_Init after a session.
static void after_init(struct call *call) {
  if (call->result == MPI_SUCCESS) {
    note_world(call);
    call->thread->rank->finalized = false;
    take_world();
  }
}

static int finalize(struct call *call) {
  struct thread *thread = call->thread = host_thread();
  if (!thread || !call_open(call, true))
    return call_real(call);
  if (checker && !has_world)
    log_fault(thread, "invalid_argument", call->site, NO_SITE, "it is called after MPI_Finalize");
  call->open->in_mpi = true;
  int result = call_real(call);
  if (result == MPI_SUCCESS) {
    has_world = false;
    thread->rank->finalized = !sessions;
  }
  if (call_is_still_open(call)) {
    call_write_entry(thread, call->open);
    log_call(thread, LEAVE, result, host_now());
    thread_end_call(thread);
  }
  return result;
}

const struct handler init_handler = {.instead = init, .after = after_init};
const struct handler finalize_handler = {.instead = finalize};

#ifdef MPI_SESSION_NULL
static void after_open_session(struct call *call) {
  if (call->result != MPI_SUCCESS)
    return;
  note_session(*ARGUMENT(MPI_Session *, call, ARG_HANDLE), true);
  if (call->thread)
    call->thread->rank->finalized = false;
}

static int open_session(struct call *call) {
  return is_first_start() ? start(call, after_open_session) : record_call(call);
}

static void before_close_session(struct call *call) {
  call->released = *slot(call, ARG_HANDLE) ? (word)*ARGUMENT(MPI_Session *, call, ARG_HANDLE) : 0;
}

static void after_close_session(struct call *call) {
  if (call->result == MPI_SUCCESS) {
    note_session((MPI_Session)call->released, false);
    call->thread->rank->finalized = !has_world && !sessions;
  }
}

const struct handler open_session_handler = {.instead = open_session, .after = after_open_session};
const struct handler close_session_handler = {.before = before_close_session,
                                              .after = after_close_session};
#endif

// There is no rank to record yet, so MPI is started for the fault's sake. It would end the job too.
void host_unrecorded(struct call *call) {
  if (entered_before || call->function->anytime || !is_check_asked() || !is_our_mpi())
    return;
  static struct function first = {.name = "MPI_Init"};
  word none[MOST_ARGUMENTS] = {0};
  first.real = needed_symbol("PMPI_Init");
  init(&(struct call){.function = &first, .arguments = none});
  struct thread *thread = call->thread = host_thread();
  if (thread) {
    thread_hold(thread);
    log_fault(thread, "invalid_argument", host_site(call, true), NO_SITE,
              "it is called before MPI_Init");
    thread_release(thread);
  }
  (void)fprintf(stderr, "%s is called before MPI_Init, which ends the job\n", call->function->name);
  REAL(Abort)(MPI_COMM_WORLD, 1);
}
