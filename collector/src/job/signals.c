// Shares the timers' signal with the program, which must never meet one of their ticks.
//
// A handler that the program sets for it is kept here, and gets all that come from elsewhere. A
// mask that blocks all signals leaves this one out: a tick that stayed pending would be taken by
// sigwait, or would end a ppoll at once. A program that blocks it by name needs it, and is not
// sampled.
#include "sampler.h"

#include "../stack/kernel.h"

#include <errno.h>
#include <string.h>

typedef void (*handler)(int);

static struct {
  __typeof__(&sigaction) sigaction;
  __typeof__(&sigprocmask) sigprocmask, pthread_sigmask;
  __typeof__(&signal) signal, sysv_signal;
} real;

static atomic_bool taken, needed;

// What the program has set for the timers' signal, and for those of its own profilers.
static struct sigaction programs, profilers[2];

// The C library keeps this signal for itself and lets no program block it, so a mask with it is
// that of our handler.
enum { MARK = 32 };

// Whether the program takes the signal to be blocked on this thread.
static __thread bool seems_blocked __attribute__((tls_model("initial-exec")));

// Another library's constructor may come first.
__attribute__((constructor)) static void prepare_signals(void) {
  if (real.sigaction)
    return;
  real.sigprocmask = look_up(RTLD_NEXT, "sigprocmask");
  real.pthread_sigmask = look_up(RTLD_NEXT, "pthread_sigmask");
  real.signal = look_up(RTLD_NEXT, "signal");
  real.sysv_signal = look_up(RTLD_NEXT, "__sysv_signal");
  real.sigaction = look_up(RTLD_NEXT, "sigaction");
}

bool signal_is_needed(void) { return needed; }

static bool has_handler(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static struct sigaction *profiler_of(int number) {
  return number == SIGPROF ? &profilers[0] : number == SIGVTALRM ? &profilers[1] : NULL;
}

static void on_signal(int number, siginfo_t *info, void *context) {
  if (sampler_tick(info, context) || !has_handler(&programs))
    return;
  struct sigaction action = programs;
  if (action.sa_flags & SA_RESETHAND)
    programs.sa_handler = SIG_DFL;
  if (!(action.sa_flags & SA_NODEFER))
    sigaddset(&action.sa_mask, number);
  real.pthread_sigmask(SIG_SETMASK, &action.sa_mask, NULL);
  real.pthread_sigmask(SIG_BLOCK, &((ucontext_t *)context)->uc_sigmask, NULL);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number);
}

// A profiler's signal comes at the same tick as ours, and just after it. If ours blocked it, the
// kernel would give it to another thread, and if not, it would find the thread in our handler. So
// it is let in, and sent again to this thread for when that handler has returned.
static void on_profiling_signal(int number, siginfo_t *info, void *context) {
  sigset_t *mask = &((ucontext_t *)context)->uc_sigmask;
  const struct sigaction *action = profiler_of(number);
  if (*(const uint64_t *)mask >> (MARK - 1) & 1) {
    int saved = errno;
    sigaddset(mask, number);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info);
    errno = saved;
  } else {
    action->sa_sigaction(number, info, context); // On x86-64, every handler gets all three.
  }
}

// Gives whether the signal's handler is now ours.
static bool stand_before_profiler(int number) {
  struct sigaction now;
  if (real.sigaction(number, NULL, &now) || !has_handler(&now) ||
      now.sa_flags & (SA_RESETHAND | SA_NODEFER))
    return false;
  if (now.sa_sigaction != on_profiling_signal) {
    *profiler_of(number) = now;
    now.sa_sigaction = on_profiling_signal;
    now.sa_flags |= SA_SIGINFO;
    real.sigaction(number, &now, NULL);
  }
  return true;
}

// No other handler may run inside ours, and leave it by a jump. Nor may a thread be cancelled
// there, and sigfillset would leave the signal for that out.
static void install(void) {
  struct sigaction own = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  own.sa_flags |= has_handler(&programs) ? programs.sa_flags & SA_RESTART : SA_RESTART;
  memset(&own.sa_mask, 0xff, sizeof own.sa_mask);
  for (int number = SIGVTALRM; number <= SIGPROF; number++)
    if (stand_before_profiler(number))
      sigdelset(&own.sa_mask, number);
  real.sigaction(TIMER_SIGNAL, &own, NULL);
}

void signals_take(void) {
  struct sigaction now;
  prepare_signals();
  if (!real.sigaction(TIMER_SIGNAL, NULL, &now) && now.sa_sigaction != on_signal)
    programs = now;
  install();
  taken = true;
}

// After vfork, what is kept here is the parent's.
static bool is_shared(int number) {
  return taken && (number == TIMER_SIGNAL || profiler_of(number)) && is_recorded_process();
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  prepare_signals();
  if (!is_shared(number))
    return real.sigaction(number, action, old);
  struct sigaction before = programs;
  if (number != TIMER_SIGNAL && real.sigaction(number, action, &before))
    return -1;
  if (before.sa_sigaction == on_profiling_signal)
    before = *profiler_of(number);
  if (action && number == TIMER_SIGNAL)
    programs = *action;
  install();
  if (old)
    *old = before;
  return 0;
}

static handler set_handler(const __typeof__(&signal) *otherwise, int number, handler function,
                           int flags) {
  prepare_signals();
  if (!is_shared(number))
    return (*otherwise)(number, function);
  struct sigaction old = {0};
  sigaction(number, &(struct sigaction){.sa_handler = function, .sa_flags = flags}, &old);
  return old.sa_handler;
}

EXPORTED handler signal(int number, handler function) {
  return set_handler(&real.signal, number, function, SA_RESTART);
}

// What signal is in a program that is compiled as strict ISO C.
EXPORTED handler __sysv_signal(int number, handler function) {
  return set_handler(&real.sysv_signal, number, function, SA_RESETHAND | SA_NODEFER);
}

// As a set is that began with sigfillset.
static bool is_wholesale(const sigset_t *set) {
  return sigismember(set, SIGWINCH) + sigismember(set, SIGTTIN) + sigismember(set, SIGXFSZ) +
             sigismember(set, SIGRTMAX - 1) >=
         2;
}

static int set_mask(__typeof__(&sigprocmask) function, int how, const sigset_t *set,
                    sigset_t *old) {
  bool before = seems_blocked, named = set && sigismember(set, TIMER_SIGNAL);
  sigset_t without;
  if (named && how != SIG_UNBLOCK && sample_period() && !needed) {
    if (is_wholesale(set) || before) {
      without = *set;
      sigdelset(&without, TIMER_SIGNAL);
      set = &without;
    } else {
      needed = true;
      if (program_thread())
        syscall(SYS_timer_settime, program_thread()->timer, 0, &(struct itimerspec){0}, NULL);
    }
  }
  int result = function(how, set, old);
  if (!result && set && (named || how == SIG_SETMASK))
    seems_blocked = set == &without;
  if (!result && old && before)
    sigaddset(old, TIMER_SIGNAL);
  return result;
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  prepare_signals();
  return set_mask(real.sigprocmask, how, set, old);
}

EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
  prepare_signals();
  return set_mask(real.pthread_sigmask, how, set, old);
}

// A thread may have been started with a mask that has not passed through the functions above.
void signals_unblock(void) {
  sigset_t mask;
  prepare_signals();
  if (!real.pthread_sigmask(SIG_BLOCK, NULL, &mask) && sigismember(&mask, TIMER_SIGNAL))
    set_mask(real.pthread_sigmask, SIG_SETMASK, &mask, NULL);
}

void signals_block_all(sigset_t *old) {
  sigset_t all;
  sigfillset(&all);
  prepare_signals();
  real.pthread_sigmask(SIG_SETMASK, &all, old);
}

void signals_restore(const sigset_t *old) { real.pthread_sigmask(SIG_SETMASK, old, NULL); }
