// What the files of this folder share.
#pragma once

#include "stack.h"

#include <limits.h>
#include <stdatomic.h>

// A stack has the sanitizer's red zones, which a search for a return address reads.
#define READS_ANYTHING __attribute__((no_sanitize("address", "thread", "undefined")))

enum {
  DEEPEST_FRAMES = 400,
  MOST_MODULES = 2048,
  MODULE_PATH_BYTES = 256 << 10,
  RULE_BITS = 11,
  CALL_BITS = 9,
  WINDOW_BYTES = 4096, // No page is smaller.
  NO_MODULE = -1
};

// A piece of memory that is known to be readable, or a copy of it.
struct window {
  uintptr_t start;
  const unsigned char *bytes; // NULL while there is none.
  bool copies;                // For a thread that may wake up and unmap it.
  _Alignas(8) unsigned char copy[WINDOW_BYTES];
};

// Moves a window over an address, and gives false if that cannot be read.
bool window_move(struct window *window, uintptr_t address);
bool window_read(struct window *window, uintptr_t address, void *into, size_t size);

// An executable mapping: a part of a program or library, or code that was made at run time.
struct module {
  uintptr_t start, end;
  uintptr_t header; // Where its ELF header lies; 0 if it has none.
  uintptr_t table;  // Its .eh_frame_hdr; 0 if it has none.
  const char *path;
  int32_t number; // NO_MODULE until it has been written.
  bool is_python, is_below_main;
};

// Among those that were there at the last look; NULL if the address is no code.
struct module *module_known(struct stacks *stacks, uintptr_t address);
// Looks again if need be, and writes the module's record at its first use.
struct module *module_at(struct stacks *stacks, uintptr_t address);

// How many times libraries have been unloaded, whose addresses others may then take.
extern atomic_uint unloads;
// An address in the Python interpreter, or 0.
extern _Atomic uintptr_t python_code;

// Registers, as DWARF numbers them on x86-64.
enum { FRAME_POINTER = 6, STACK_POINTER = 7, RETURN_ADDRESS = 16 };

enum rule_kind { RULE_UNKNOWN, RULE_PLAIN, RULE_OUTERMOST, RULE_SIGNAL };
enum saved { UNCHANGED, AT_CFA, AT_FRAME_POINTER, LOST };

// How to get from an instruction to its function's caller. The canonical frame address (CFA) is the
// stack pointer before the call, so the return address lies just below it.
struct rule {
  uintptr_t address;
  int32_t module;
  uint32_t into_function; // NO_FUNCTION if the unwind table does not have it.
  int32_t cfa_offset, saved_offset;
  uint8_t kind, cfa_register;
  uint8_t saved;    // Where the caller's frame pointer is.
  bool cfa_is_read; // The CFA is the word at that place, as in a function that aligns its stack.
  bool is_python, is_below_main;
};

// Fills in what the module's .eh_frame says of the rule's address.
void rule_read(struct window *window, uintptr_t table, struct rule *rule);

// A word of the stack that unwinding has depended on.
struct stack_word {
  const uintptr_t *at;
  uintptr_t value;
};

// Forgets all that is known by address, if a library has been unloaded.
void stacks_refresh(struct stacks *stacks);

struct frame_slot {
  uintptr_t address;
  int32_t caller, number;
};

// The slot of a frame, which is new if its number is NO_FRAME; NULL without memory.
struct frame_slot *frame_slot(struct stacks *stacks, int32_t caller, uintptr_t address);
void frames_forget(struct stacks *stacks);

struct stacks {
  struct thread *thread;
  unsigned unloads;
  bool in_python, from_python, in_handler; // Of the stack that was last taken.

  struct known_call *calls[1 << CALL_BITS];

  struct frame_slot *slots;
  size_t slot_count, slots_used;
  int32_t frames;

  int module_count;
  int32_t modules_written;
  int64_t next_look; // An address that is no code must not have the mappings read each time.

  // Room to work in, since a signal handler may have little stack.
  struct window stack, code;
  int word_count;
  struct stack_word words[3 * DEEPEST_FRAMES];
  struct rule walked[DEEPEST_FRAMES];
  _Alignas(8) char text[2 * PATH_MAX];

  struct rule rules[1 << RULE_BITS];
  struct module modules[MOST_MODULES];
  char paths[MODULE_PATH_BYTES];
};
