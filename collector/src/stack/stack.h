// Call stacks of the threads of a real job. Each is written once, as a tree of FRAME records, and
// is known by the number of its innermost frame.
//
// All but stack_site and what calls Python is async-signal-safe: it takes no lock, allocates only
// with mmap, and reads no memory that it has not found readable. The caller must hold the thread's
// log.
#pragma once

#include "../mpi/log.h"

#include <pthread.h>
#include <ucontext.h>

// What one thread's log knows of stacks.
struct stacks;

// Whether stacks can be taken on this kind of processor.
#if defined __x86_64__ && !defined __ILP32__
#define STACKS_ARE_TAKEN true
#else
#define STACKS_ARE_TAKEN false
#endif

// NULL without memory.
struct stacks *stacks_new(struct thread *thread);

// Takes the number of libraries that the process has unloaded so far.
void stacks_note_unloads(unsigned count);

// These give NO_FRAME if not even the innermost frame is known.
int32_t stack_of_signal(struct stacks *stacks, const ucontext_t *context);
// The calling thread's, above a function with this frame address.
int32_t stack_of_frame(struct stacks *stacks, const void *frame);
// Another thread's, which is blocked in the kernel with these registers.
int32_t stack_of_blocked(struct stacks *stacks, uintptr_t pc, uintptr_t sp);

// That stack in a futex, where every lock, condition and join of every language waits.
int32_t stack_waiting(struct stacks *stacks, int32_t caller);

// A call of the calling thread's, whose callers are wanted.
struct stacked_call {
  const void *what;  // Tells it from other calls that are made from the same instruction.
  const void *frame; // __builtin_frame_address(0) in the function that the program has called.
  int32_t (*plain_site)(const void *context); // Its site without callers, asked for only rarely.
  const void *context;
  // It may be made in a signal handler, and then has no site, or under any of the program's locks,
  // so it takes Python's stack only if the interpreter itself makes it.
  bool anywhere;
};

// The site of a call together with its callers. One that has been made before takes a few
// nanoseconds. It is NO_SITE if the plain site is.
int32_t stack_site(struct stacks *stacks, const struct stacked_call *call);

// Whether the stack that was last taken has frames of the Python interpreter.
bool stack_was_in_python(const struct stacks *stacks);

// Looks for a Python interpreter in the process.
void python_start(void);
bool python_is_there(void);
// Has the interpreter's main thread call a function before its next bytecodes.
bool python_call_soon(int (*function)(void *));
// Runs a function with the GIL, on a thread of the collector's. Gives false once Python has ended.
bool python_with_gil(void (*function)(void *), void *argument);
// A thread's Python functions, as frames of their own; NO_FRAME if it has none. The first is for
// the calling thread. The second needs the GIL.
int32_t python_stack(struct stacks *stacks);
int32_t python_stack_of(struct stacks *stacks, pthread_t thread);
