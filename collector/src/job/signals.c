// Shares the timers' signal with the program, which must never meet one of their ticks.
//
// A handler that the program sets for it is kept here, and gets all that come from elsewhere. A
// mask that blocks all signals leaves this one out: a tick that stayed pending would be taken by
// sigwait, or would end a ppoll at once. A program that blocks it by name needs it, and is not
// sampled.
#include "sampler.h"

#include "../stack/kernel.h"

typedef void (*handler)(int);

static struct {
  __typeof__(&sigaction) sigaction;
  __typeof__(&sigprocmask) sigprocmask, pthread_sigmask;
  __typeof__(&signal) signal, sysv_signal;
} real;

static atomic_bool taken, needed;
static struct sigaction programs;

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

// No other handler may run inside ours, and leave it by a jump.
static void install(void) {
  struct sigaction own = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  own.sa_flags |= has_handler(&programs) ? programs.sa_flags & SA_RESTART : SA_RESTART;
  sigfillset(&own.sa_mask);
  real.sigaction(TIMER_SIGNAL, &own, NULL);
}

void signals_take(void) {
  struct sigaction now;
  prepare_signals();
  if (!real.sigaction(TIMER_SIGNAL, NULL, &now) && now.sa_sigaction != on_signal) {
    programs = now;
    install();
  }
  taken = true;
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  prepare_signals();
  // After vfork, what is kept here is the parent's.
  if (number != TIMER_SIGNAL || !taken || !is_recorded_process())
    return real.sigaction(number, action, old);
  struct sigaction before = programs;
  if (action) {
    programs = *action;
    install();
  }
  if (old)
    *old = before;
  return 0;
}

static handler set_handler(handler (*const *otherwise)(int, handler), int number, handler function,
                           int flags) {
  prepare_signals();
  if (number != TIMER_SIGNAL || !taken)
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
