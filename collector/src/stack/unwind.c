// Walks up a stack by the rules of the unwind tables, which are kept by address.
#include "unwind.h"
#include "kernel.h"

#include <errno.h>
#include <string.h>

// How far to search for a return address. OpenBLAS's kernels have no rules, and keep 32 kB there.
enum { SEARCHED_BYTES = 64 << 10, TRIED_FRAMES = 64, PROLOGUE_BYTES = 48 };

struct registers {
  uintptr_t pc, sp, fp;
  bool has_fp;
  bool interrupted;     // The pc is no return address.
  uintptr_t fp_at;      // Where on the stack the frame pointer was read from, or 0.
  const greg_t *others; // All registers, for the innermost frame of a signal; else NULL.
};

enum step { STEPPED, AT_END, LACKS_RULE, WENT_ASTRAY };

#if STACKS_ARE_TAKEN
// Where a signal's context has each of DWARF's registers.
static const int PLACE[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                            REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                            REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
#else
static const int PLACE[RETURN_ADDRESS + 1];
#endif

struct stacks *stacks_new(struct thread *thread) {
  struct stacks *stacks = kernel_map(sizeof *stacks, -1, 0);
  if (stacks)
    stacks->thread = thread;
  return stacks;
}

// NULL if the address is no code.
static const struct rule *rule_at(struct stacks *stacks, uintptr_t address) {
  struct rule *rule = &stacks->rules[address * 0x9E3779B97F4A7C15U >> (64 - RULE_BITS)];
  if (rule->address == address)
    return address ? rule : NULL;
  const struct module *module = module_at(stacks, address);
  if (!module)
    return NULL;
  *rule = (struct rule){.address = address,
                        .module = module->number,
                        .into_function = NO_FUNCTION,
                        .is_python = module->is_python,
                        .is_below_main = module->is_below_main};
  rule_read(&stacks->code, module->table, rule);
  return rule;
}

static READS_ANYTHING bool read_word(struct stacks *stacks, uintptr_t address, uintptr_t *word) {
  struct window *window = &stacks->stack;
  if (address % sizeof *word || ((!window->bytes || address - window->start >= WINDOW_BYTES) &&
                                 !window_move(window, address)))
    return false;
  *word = *(const uintptr_t *)(window->bytes + (address - window->start));
  return true;
}

static void depend_on(struct stacks *stacks, uintptr_t address, uintptr_t value) {
  if (address && stacks->word_count < (int)(sizeof stacks->words / sizeof *stacks->words))
    stacks->words[stacks->word_count++] = (struct stack_word){(const uintptr_t *)address, value};
}

// The kernel has left the interrupted code's registers where the handler returns to.
static enum step step_over_signal(struct stacks *stacks, struct registers *now) {
  uintptr_t saved = now->sp + offsetof(ucontext_t, uc_mcontext), size = sizeof(greg_t);
  *now = (struct registers){
      .has_fp = true, .interrupted = true, .fp_at = saved + size * PLACE[FRAME_POINTER]};
  if (!read_word(stacks, saved + size * PLACE[RETURN_ADDRESS], &now->pc) ||
      !read_word(stacks, saved + size * PLACE[STACK_POINTER], &now->sp) ||
      !read_word(stacks, now->fp_at, &now->fp))
    return WENT_ASTRAY;
  depend_on(stacks, saved + size * PLACE[RETURN_ADDRESS], now->pc);
  depend_on(stacks, saved + size * PLACE[STACK_POINTER], now->sp);
  return STEPPED;
}

static enum step step(struct stacks *stacks, const struct rule *rule, struct registers *now) {
  if (rule->kind == RULE_SIGNAL)
    return step_over_signal(stacks, now);
  if (rule->kind != RULE_PLAIN)
    return rule->kind == RULE_OUTERMOST ? AT_END : LACKS_RULE;
  uintptr_t cfa = (uintptr_t)(intptr_t)rule->cfa_offset, pc = 0;
  if (rule->cfa_register == STACK_POINTER) {
    cfa += now->sp;
  } else if (rule->cfa_register == FRAME_POINTER && now->has_fp) {
    cfa += now->fp;
    depend_on(stacks, now->fp_at, now->fp);
  } else if (now->others) {
    cfa += (uintptr_t)now->others[PLACE[rule->cfa_register]];
  } else {
    return LACKS_RULE;
  }
  if (rule->cfa_is_read) {
    uintptr_t at = cfa;
    if (!read_word(stacks, at, &cfa))
      return WENT_ASTRAY;
    depend_on(stacks, at, cfa);
  }
  if (cfa <= now->sp || !read_word(stacks, cfa - sizeof pc, &pc))
    return WENT_ASTRAY;
  depend_on(stacks, cfa - sizeof pc, pc);
  if (rule->saved == LOST || (rule->saved == AT_FRAME_POINTER && !now->has_fp)) {
    now->has_fp = false;
  } else if (rule->saved != UNCHANGED) {
    now->fp_at = (rule->saved == AT_CFA ? cfa : now->fp) + (uintptr_t)(intptr_t)rule->saved_offset;
    now->has_fp = read_word(stacks, now->fp_at, &now->fp);
  }
  *now = (struct registers){
      .pc = pc, .sp = cfa, .fp = now->fp, .has_fp = now->has_fp, .fp_at = now->fp_at};
  return pc ? STEPPED : AT_END;
}

// Whether the instruction before an address is a direct or an indirect call.
static bool follows_call(struct stacks *stacks, uintptr_t address) {
  unsigned char code[7];
  if (!module_known(stacks, address) ||
      !window_read(&stacks->code, address - sizeof code, code, sizeof code))
    return false;
  bool found = code[2] == 0xe8;
  for (size_t at = 0; at < sizeof code - 1; at++)
    found |= code[at] == 0xff && (code[at + 1] & 0x38) == 0x10;
  return found;
}

// Whether the stack goes on soundly from here.
static bool leads_on(struct stacks *stacks, struct registers now) {
  int words = stacks->word_count;
  enum step result = STEPPED;
  int frames = 0;
  for (; result == STEPPED && frames < TRIED_FRAMES; frames++) {
    const struct rule *rule =
        module_known(stacks, now.pc) ? rule_at(stacks, now.pc - !now.interrupted) : NULL;
    result = !rule || (frames == 0 && rule->kind == RULE_UNKNOWN) ? WENT_ASTRAY
                                                                  : step(stacks, rule, &now);
  }
  stacks->word_count = words;
  return result != WENT_ASTRAY && now.pc;
}

// What a function's first "sub $N, %rsp" takes. Old return addresses may lie in that room.
static uintptr_t room_for_locals(struct stacks *stacks, const struct rule *rule) {
  unsigned char code[PROLOGUE_BYTES + sizeof(int32_t) + 3];
  if (!window_read(&stacks->code, rule->address - rule->into_function, code, sizeof code))
    return 0;
  for (uint32_t at = 0; at < PROLOGUE_BYTES && at < rule->into_function; at++) {
    int32_t size = code[at + 3] <= INT8_MAX ? code[at + 3] : 0;
    if (code[at + 1] == 0x81)
      memcpy(&size, code + at + 3, sizeof size);
    if (code[at] == 0x48 && (code[at + 1] | 2) == 0x83 && code[at + 2] == 0xec)
      return size > 0 ? (uintptr_t)size & ~(sizeof(uintptr_t) - 1) : 0;
  }
  return 0;
}

// For assembly and compiled-at-run-time code without rules, and for a blocked thread, whose frame
// pointer the kernel does not tell: takes the first word that is a plausible return address.
static enum step search(struct stacks *stacks, const struct rule *rule, struct registers *now) {
  bool framed = rule->kind == RULE_PLAIN && rule->cfa_register == FRAME_POINTER;
  uintptr_t from = now->sp + (framed ? room_for_locals(stacks, rule) : 0), pc = 0;
  for (uintptr_t at = from; at < from + SEARCHED_BYTES && read_word(stacks, at, &pc);
       at += sizeof pc) {
    if (!follows_call(stacks, pc))
      continue;
    struct registers caller = {.pc = pc, .sp = at + sizeof pc, .fp_at = at - sizeof pc};
    caller.has_fp = framed && !rule->cfa_is_read && read_word(stacks, caller.fp_at, &caller.fp);
    if (leads_on(stacks, caller)) {
      depend_on(stacks, at, pc);
      *now = caller;
      return STEPPED;
    }
  }
  return WENT_ASTRAY;
}

// Whether it only jumps on, through the table of a library's functions.
static bool is_stub(struct stacks *stacks, uintptr_t address) {
  static const unsigned char MARK[] = {0xf3, 0x0f, 0x1e, 0xfa}; // endbr64
  unsigned char code[sizeof MARK + 3], *jump = code;
  if (!window_read(&stacks->code, address, code, sizeof code))
    return false;
  jump += memcmp(code, MARK, sizeof MARK) ? 0 : sizeof MARK;
  jump += *jump == 0xf2;
  return jump[0] == 0xff && jump[1] == 0x25;
}

// Gives the number of frames in stacks->walked, without those below main or a start routine.
static int walk(struct stacks *stacks, struct registers now) {
  int count = 0;
  enum step result = STEPPED;
  for (const struct rule *rule; result == STEPPED && count < DEEPEST_FRAMES &&
                                (rule = rule_at(stacks, now.pc - !now.interrupted));) {
    struct rule *own = &stacks->walked[count++];
    *own = *rule;
    stacks->in_python |= own->is_python;
    stacks->from_python |= own->is_python && count == 1;
    stacks->in_handler |= own->kind == RULE_SIGNAL;
    count -= now.interrupted && is_stub(stacks, now.pc);
    result = step(stacks, own, &now);
    if (result == LACKS_RULE)
      result = search(stacks, own, &now);
  }
  if (result == AT_END && count > 1)
    for (count--; count > 1 && stacks->walked[count - 1].is_below_main;)
      count--;
  return count;
}

static int32_t stack_from(struct stacks *stacks, struct registers now, bool of_other) {
  int saved = errno;
  stacks_refresh(stacks);
  stacks->stack.bytes = stacks->code.bytes = NULL;
  stacks->stack.copies = stacks->code.copies = of_other;
  stacks->word_count = 0;
  stacks->in_python = stacks->from_python = stacks->in_handler = false;
  int32_t caller = NO_FRAME;
  for (int at = STACKS_ARE_TAKEN ? walk(stacks, now) : 0; at-- > 0;) {
    const struct rule *rule = &stacks->walked[at];
    struct frame_slot *slot = frame_slot(stacks, caller, rule->address);
    if (!slot)
      break;
    if (slot->number == NO_FRAME) {
      slot->number = stacks->frames++;
      struct frame_record record = {.head = head_of(FRAME, slot->number, sizeof record),
                                    .caller = caller,
                                    .module = rule->module,
                                    .address = (int64_t)rule->address,
                                    .into_function = rule->into_function};
      host_write(stacks->thread, &record, sizeof record, 0);
    }
    caller = slot->number;
  }
  errno = saved;
  return caller;
}

int32_t stack_of_signal(struct stacks *stacks, const ucontext_t *context) {
  const greg_t *all = (const greg_t *)&context->uc_mcontext;
  return stack_from(stacks,
                    (struct registers){.pc = (uintptr_t)all[PLACE[RETURN_ADDRESS]],
                                       .sp = (uintptr_t)all[PLACE[STACK_POINTER]],
                                       .fp = (uintptr_t)all[PLACE[FRAME_POINTER]],
                                       .has_fp = true,
                                       .interrupted = true,
                                       .others = all},
                    false);
}

int32_t stack_of_blocked(struct stacks *stacks, uintptr_t pc, uintptr_t sp) {
  return stack_from(stacks, (struct registers){.pc = pc, .sp = sp, .interrupted = true}, true);
}

int32_t stack_waiting(struct stacks *stacks, int32_t caller) {
  struct frame_slot *slot = caller == NO_FRAME ? NULL : frame_slot(stacks, caller, 1);
  if (slot && slot->number == NO_FRAME) {
    slot->number = stacks->frames++;
    struct frame_record record = {
        .head = head_of(FRAME, slot->number, sizeof record), .caller = caller, .module = NO_MODULE};
    host_write(stacks->thread, &record, sizeof record, 0);
  }
  return slot ? slot->number : caller;
}

// A frame address is that of the caller's frame pointer, and the return address follows it.
int32_t stack_of_frame(struct stacks *stacks, const void *frame) {
  const uintptr_t *words = frame;
  return stack_from(stacks,
                    (struct registers){.pc = words[1],
                                       .sp = (uintptr_t)(words + 2),
                                       .fp = words[0],
                                       .has_fp = true,
                                       .fp_at = (uintptr_t)words},
                    false);
}

bool stack_was_in_python(const struct stacks *stacks) { return stacks->in_python; }

void stacks_refresh(struct stacks *stacks) {
  unsigned now = unloads;
  if (stacks->unloads != now) {
    stacks->unloads = now;
    stacks->module_count = 0;
    stacks->next_look = 0;
    memset(stacks->rules, 0, sizeof stacks->rules);
    frames_forget(stacks);
  }
}
