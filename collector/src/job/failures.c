// With the checks on, keeps the reason why a rank ends badly: a call that fails, or a signal.
#include "job.h"
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEEPEST_STACK = 48, CRASH_SECONDS = 10 };

static const struct {
  int number;
  const char *name;
} SIGNALS[] = {{SIGSEGV, "SIGSEGV"},
               {SIGBUS, "SIGBUS"},
               {SIGFPE, "SIGFPE"},
               {SIGILL, "SIGILL"},
               {SIGABRT, "SIGABRT"}};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct sigaction earlier[SIGNAL_COUNT];
static MPI_Errhandler for_communicators, for_windows;

static void describe(int error, char text[MPI_MAX_ERROR_STRING]) {
  int length = 0;
  text[0] = '\0';
  REAL(Error_string)(error, text, &length);
}

static void end_job(const char *call, int error) {
  char text[MPI_MAX_ERROR_STRING];
  describe(error, text);
  (void)fprintf(stderr, "%s has failed, which ends the job: %s\n", call, text);
  REAL(Abort)(MPI_COMM_WORLD, 1);
}

// Takes the place of MPI_ERRORS_ARE_FATAL. The call returns first, so that its status is recorded.
static void on_error(int error) {
  struct thread *thread = host_thread();
  const struct open_call *open = thread && thread->depth ? &thread->open[thread->depth - 1] : NULL;
  if (!open)
    end_job("A call", error);
  else if (open->in_mpi)
    open->call->fatal = true;
}

static void on_communicator_error(MPI_Comm *on, int *error, ...) { (void)on, on_error(*error); }

static void on_window_error(MPI_Win *on, int *error, ...) { (void)on, on_error(*error); }

void host_before_checked(struct call *call) {
  if (host_has_world() && has(call, ARG_ERRHANDLER) &&
      ARGUMENT(MPI_Errhandler, call, ARG_ERRHANDLER) == MPI_ERRORS_ARE_FATAL)
    *slot(call, ARG_ERRHANDLER) =
        (word)(strstr(call->function->name, "_Win_") ? for_windows : for_communicators);
}

// The program gets the handler that it has set. It will free that, so MPI must count the reference.
static void hide_own_handler(struct call *call) {
  MPI_Errhandler *given = ARGUMENT(MPI_Errhandler *, call, ARG_HANDLE), own = *given;
  if (own != for_communicators && own != for_windows)
    return;
  REAL(Errhandler_free)(given);
  if (own == for_windows) {
    MPI_Win window = (MPI_Win)call->arguments[0];
    REAL(Win_set_errhandler)(window, MPI_ERRORS_ARE_FATAL);
    REAL(Win_get_errhandler)(window, given);
    REAL(Win_set_errhandler)(window, own);
  } else {
    MPI_Comm communicator = (MPI_Comm)call->arguments[0];
    REAL(Comm_set_errhandler)(communicator, MPI_ERRORS_ARE_FATAL);
    REAL(Comm_get_errhandler)(communicator, given);
    REAL(Comm_set_errhandler)(communicator, own);
  }
}

// A correct program can meet these, and may be ready for them. Open MPI answers MPI_ERR_WIN where
// no transport has the kind of window.
static bool is_of_circumstances(const struct call *call, int class) {
  return strstr(call->function->name, "_File_") || class == MPI_ERR_NAME ||
         class == MPI_ERR_SERVICE || class == MPI_ERR_PORT || class == MPI_ERR_SPAWN ||
         class == MPI_ERR_NO_MEM || class == MPI_ERR_RMA_SHARED || class == MPI_ERR_RMA_ATTACH ||
         class == MPI_ERR_UNSUPPORTED_OPERATION || class == MPI_ERR_UNSUPPORTED_DATAREP ||
         (class == MPI_ERR_WIN && call->function->handler == &derive_handler);
}

// The reader knows whether a leak has used the handles up.
static bool may_lack_handles(const struct call *call, int class) {
  return has(call, ARG_HANDLE) &&
         (class == MPI_ERR_OTHER || class == MPI_ERR_INTERN || class == MPI_ERR_NO_MEM);
}

void host_after_checked(struct call *call) {
  if (call->result == MPI_SUCCESS) {
    if (host_has_world() && call->function->handler == &derive_handler &&
        call->function->detail == IS_WINDOW)
      REAL(Win_set_errhandler)(*ARGUMENT(MPI_Win *, call, ARG_HANDLE), for_windows);
    if (has(call, ARG_HANDLE) && strstr(call->function->name, "_get_errhandler"))
      hide_own_handler(call);
    return;
  }
  if (call->faulty || call->truncated || call->thread->rank->finalized)
    return;
  char text[MPI_MAX_ERROR_STRING];
  int class = 0;
  describe(call->result, text);
  REAL(Error_class)(call->result, &class);
  if (call->fatal || !is_of_circumstances(call, class))
    fault(call,
          class == MPI_ERR_TRUNCATE       ? "size_mismatch"
          : class == MPI_ERR_RMA_SYNC     ? "epoch_error"
          : may_lack_handles(call, class) ? "no_handle"
                                          : "invalid_argument",
          NO_SITE, "it fails with \"%s\"", text);
}

void host_end_checked(struct call *call) {
  if (call->fatal) {
    fault(call, "aborted", NO_SITE, "the call failed, and MPI ended the job");
    end_job(call->function->name, call->result);
  }
}

// Notes the signal, and then lets it do what it would have done.
static void on_signal(int number, siginfo_t *info, void *context) {
  int at = 0;
  while (SIGNALS[at].number != number)
    at++;
  sigaction(number, &earlier[at], NULL);
  // What follows is not safe after any crash, so it must not be able to hang.
  unsigned left = alarm(CRASH_SECONDS);
  struct thread *thread = host_thread();
  if (thread) {
    void *frames[DEEPEST_STACK];
    bool was_busy = thread->busy;
    thread_hold(thread);
    int32_t site = thread->depth ? thread->open[thread->depth - 1].site
                                 : site_of_crash(thread, frames, backtrace(frames, DEEPEST_STACK));
    if (!thread->depth && !was_busy)
      site = define_stacked_site(
          thread, site, stack_of_signal(((struct file *)thread)->stacks, context), NO_FRAME);
    char text[32];
    stpcpy(stpcpy(text, "it got "), SIGNALS[at].name);
    log_fault(thread, "aborted", site, NO_SITE, text);
    thread->busy = was_busy;
  }
  alarm(left);
  if (info->si_code <= 0)
    (void)raise(number);
}

void failures_take_world(void) {
  REAL(Comm_create_errhandler)(on_communicator_error, &for_communicators);
  REAL(Win_create_errhandler)(on_window_error, &for_windows);
  REAL(Comm_set_errhandler)(MPI_COMM_WORLD, for_communicators);
  REAL(Comm_set_errhandler)(MPI_COMM_SELF, for_communicators);
}

void failures_start(void) {
  void *frame = NULL;
  backtrace(&frame, 1); // The first use loads a library.
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int i = 0; i < SIGNAL_COUNT; i++)
    sigaction(SIGNALS[i].number, &action, &earlier[i]);
}
