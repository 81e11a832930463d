// Does, while it is sampled, all that a sampler could disturb or trip over. It prints what went
// wrong, and then "done".
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define EXPECT(truth) ((truth) ? 0 : printf("line %d: %s\n", __LINE__, #truth))
#define APART extern "C" __attribute__((noinline))

static volatile double result;
static volatile sig_atomic_t profiled, misled, urgent, others;

static double cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
}

// Repeats something for some dozens of the timer's periods.
template <typename Work> static void for_a_while(Work work) {
  for (double end = cpu_time() + 0.12; cpu_time() < end;)
    work();
}

static void compute() {
  for (int i = 0; i < 20000; i++)
    result = result * 0.999 + 1;
}

APART void sleeps() {
  for_a_while([] {
    compute();
    timespec brief{0, 20000};
    EXPECT(nanosleep(&brief, nullptr) == 0);
    EXPECT(ppoll(nullptr, 0, &brief, nullptr) == 0);
  });
}

APART void loads_and_throws() {
  for_a_while([] {
    void *library = dlopen("libz.so.1", RTLD_NOW);
    EXPECT(library && !dlclose(library));
    try {
      free(calloc(1, 1 << 20));
      throw 1;
    } catch (int) {
    }
  });
}

APART void forks() {
  for_a_while([] {
    pid_t child = fork();
    if (!child) {
      compute();
      execl("/bin/true", "true", nullptr);
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    for (int i = 0; i < 50; i++)
      compute();
  });
}

APART void *waits_for_signals(void *) {
  sigset_t all, none, seen;
  sigfillset(&all);
  sigemptyset(&none);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  pthread_sigmask(SIG_BLOCK, nullptr, &seen);
  EXPECT(sigismember(&seen, SIGURG));
  for_a_while([&] {
    compute();
    timespec brief{0, 1000};
    EXPECT(sigtimedwait(&all, nullptr, &brief) == -1 && errno == EAGAIN);
    EXPECT(ppoll(nullptr, 0, &brief, &none) == 0);
  });
  return nullptr;
}

APART void catches_and_resets_all() {
  for (int number = 1; number < SIGRTMIN - 2; number++)
    (void)signal(number, [](int got) { (got == SIGURG ? urgent : others) = 1; });
  for_a_while(compute);
  EXPECT(!urgent && !others);
  (void)raise(SIGURG);
  EXPECT(urgent);
  for (int number = 1; number < SIGRTMIN - 2; number++)
    (void)signal(number, SIG_DFL);
  for_a_while(compute);
}

// A profiler must find the thread that ran, and where it was.
static void on_profile(int, siginfo_t *, void *context) {
  profiled = profiled + 1;
#ifdef __x86_64__
  Dl_info place{};
  dladdr((void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], &place);
  misled =
      misled + (gettid() != getpid() || (place.dli_fname && strstr(place.dli_fname, "collector")));
#endif
}

APART void profiles_itself() {
  struct sigaction action {
  }, kept{};
  action.sa_sigaction = on_profile;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  itimerval often{{0, 4000}, {0, 4000}}, never{};
  setitimer(ITIMER_PROF, &often, nullptr);
  for_a_while(compute);
  setitimer(ITIMER_PROF, &never, nullptr);
  sigaction(SIGPROF, nullptr, &kept);
  EXPECT(kept.sa_sigaction == on_profile && profiled >= 5 && misled <= 1);
}

// Its stack has no room for the frame of a signal.
APART void runs_a_coroutine() {
  static ucontext_t caller, coroutine;
  auto *pages = (char *)mmap(nullptr, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE);
  for_a_while([&] {
    getcontext(&coroutine);
    coroutine.uc_stack = {pages + 4096, 0, 512};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, compute, 0);
    swapcontext(&caller, &coroutine);
  });
}

// Code without an unwind table, which also spoils the frame pointer.
APART void runs_generated_code() {
#ifdef __x86_64__
  // push %rbp; mov $1000000, %ebp; again: dec %ebp; jnz again; pop %rbp; ret
  static const char CODE[] = "\x55\xbd\x40\x42\x0f\x00\xff\xcd\x75\xfc\x5d\xc3";
  void *page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(page, CODE, sizeof CODE);
  mprotect(page, 4096, PROT_READ | PROT_EXEC);
  for_a_while((void (*)())page);
  result = 0;
#endif
}

// The process must end with it, though the collector has a thread too.
static void *ends_last(void *) {
  usleep(50000);
  puts("done");
  return nullptr;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  sleeps();
  loads_and_throws();
  forks();
  pthread_t thread;
  pthread_create(&thread, nullptr, waits_for_signals, nullptr);
  pthread_join(thread, nullptr);
  profiles_itself();
  runs_a_coroutine();
  runs_generated_code();
  MPI_Finalize();
  catches_and_resets_all();
  pthread_create(&thread, nullptr, ends_last, nullptr);
  pthread_exit(nullptr);
}
