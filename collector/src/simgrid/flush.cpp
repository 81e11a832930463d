// Preloaded into a SimGrid simulation, makes it write its Paje trace as it goes.
//
// SimGrid holds events in a list that only the simulation's own thread may touch. That thread moves
// them into the file's buffer at two points where no event is half made: when the clock advances,
// and when an MPI call returns. A second thread empties that buffer ten times a second, so the
// simulation makes no extra system call and its last events appear while it computes or hangs.
#include "flush.h"

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/version.h>
#include <xbt/config.hpp>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <poll.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

// SimGrid exports these two without declaring them in an installed header.
extern std::ofstream tracing_file;
namespace simgrid::instr {
void dump_buffer(bool force);
}

namespace {
constexpr std::chrono::milliseconds PERIOD{100};
constexpr int LAST_FLUSH_PATIENCE_MS = 200;
constexpr int FATAL_SIGNALS[] = {SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGSEGV, SIGTERM};

// Not a mutex, because a signal handler must be able to try it.
class FlagLock {
  std::atomic_flag held = ATOMIC_FLAG_INIT;

public:
  bool try_lock() { return !held.test_and_set(std::memory_order_acquire); }
  void lock() {
    while (!try_lock())
      std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  void unlock() { held.clear(std::memory_order_release); }
};

FlagLock file_lock;
std::atomic<bool> live{false};
pid_t simulator;
struct sigaction earlier_actions[NSIG];

// Stands between SimGrid's stream and its file buffer, so that two threads can share the buffer.
class LockedBuffer : public std::streambuf {
  std::streamsize xsputn(const char *text, std::streamsize length) override {
    std::lock_guard guard(file_lock);
    return tracing_file.rdbuf()->sputn(text, length);
  }
  int_type overflow(int_type c) override {
    if (c == traits_type::eof())
      return traits_type::not_eof(c);
    std::lock_guard guard(file_lock);
    return tracing_file.rdbuf()->sputc(traits_type::to_char_type(c));
  }
  int sync() override {
    std::lock_guard guard(file_lock);
    return tracing_file.rdbuf()->pubsync();
  }
};

void release_events() {
  if (live.load(std::memory_order_relaxed))
    simgrid::instr::dump_buffer(true);
}

void *flush_periodically(void *) {
  while (true) {
    std::this_thread::sleep_for(PERIOD);
    std::lock_guard guard(file_lock);
    if (!live)
      return nullptr;
    tracing_file.rdbuf()->pubsync();
  }
}

// Only writes bytes that are already formatted, which is safe even with a corrupt heap. It gives up
// on the lock, which the interrupted code may hold, and leaves a forked child's copy unwritten.
void flush_before_dying() {
  for (int waited = 0; live && getpid() == simulator && waited < LAST_FLUSH_PATIENCE_MS; waited++) {
    if (file_lock.try_lock()) {
      if (live)
        tracing_file.rdbuf()->pubsync();
      file_lock.unlock();
      return;
    }
    poll(nullptr, 0, 1);
  }
}

void on_fatal_signal(int number, siginfo_t *info, void *) {
  flush_before_dying();
  sigaction(number, &earlier_actions[number], nullptr);
  // A real fault happens again on return, and so reaches the earlier handler with its details.
  bool fault = info->si_code > 0 && number != SIGHUP;
  if (!fault)
    (void)raise(number);
}

void on_exit_call() {
  flush_before_dying();
  live = false;
  // The periodic thread may be in mid-flush, and the stream is about to be destroyed.
  for (int waited = 0; waited < LAST_FLUSH_PATIENCE_MS; waited++) {
    if (file_lock.try_lock())
      break;
    poll(nullptr, 0, 1);
  }
  static_cast<std::ostream &>(tracing_file).rdbuf(tracing_file.rdbuf());
  file_lock.unlock();
}

void catch_fatal_signals() {
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int number : FATAL_SIGNALS) {
    sigaction(number, nullptr, &earlier_actions[number]);
    if (earlier_actions[number].sa_handler != SIG_IGN)
      sigaction(number, &action, nullptr);
  }
}

void start() {
  if (simulator != 0 || !tracing_file.is_open())
    return;
  simulator = getpid();
  static_cast<std::ostream &>(tracing_file).rdbuf(new LockedBuffer);
  live = true;
  catch_fatal_signals();
  (void)std::atexit(on_exit_call);

  // The new thread inherits a full mask, so that signals still go to the simulation.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, nullptr, flush_periodically, nullptr) == 0)
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// Registered before SimGrid's own callbacks, so it runs before SimGrid closes the file.
void stop() {
  std::lock_guard guard(file_lock);
  live = false;
}

__attribute__((constructor)) void install() {
  using simgrid::s4u::Engine;
  // A platform that is built in C++ gives only the second of these.
  Engine::on_platform_created_cb(start);
  Engine::on_simulation_start_cb(start);
  Engine::on_time_advance_cb([](double) { release_events(); });
  Engine::on_deadlock_cb(stop);
  Engine::on_simulation_end_cb(stop);
}
} // namespace

bool trace_is_for(bool mpi) {
  start();
  return live && simgrid::config::get_value<bool>("tracing/smpi") == mpi;
}

const char *trace_call_location() {
#if SIMGRID_VERSION / 100 == 332 // Its layout is in no installed header, and has changed since.
  struct Location {
    std::string file;
    int line;
  };
  static std::string text;
  static const auto get =
      reinterpret_cast<const Location *(*)()>(dlsym(RTLD_NEXT, "smpi_trace_get_call_location"));
  const Location *location = get ? get() : nullptr;
  if (location && location->line > 0)
    return (text = location->file + ':' + std::to_string(location->line)).c_str();
#endif
  return nullptr;
}

void trace_add(const char *line, size_t length) {
  if (tracing_file.is_open()) {
    simgrid::instr::dump_buffer(true);
    tracing_file.write(line, static_cast<std::streamsize>(length));
  }
}

// SMPI calls this as an MPI call returns, to start timing the program's own computation. Events are
// released first, so that the work is never counted as simulated time. A SimGrid that binds the
// call internally bypasses this, and its events wait for the clock.
extern "C" void smpi_bench_begin() {
  static const auto original = reinterpret_cast<void (*)()>(dlsym(RTLD_NEXT, "smpi_bench_begin"));
  release_events();
  original();
}
