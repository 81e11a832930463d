// Reads .eh_frame, the table that compilers write for exceptions, also in C and Fortran and in
// stripped files. Its entries (FDEs) are small programs that say, for each instruction of a
// function, where the caller's registers are. Only the stack pointer, the frame pointer and the
// return address are followed. The format is DWARF's, with the changes of the Linux Standard Base.
#include "unwind.h"

enum { DEEPEST_REMEMBERED = 4, LONGEST_AUGMENTATION = 8, NO_REGISTER = 255 };

// How a pointer is written: its low bits give the type, and the next what it is relative to.
enum { ULEB = 1, U16, U32, U64, SLEB = 9, S16, S32, S64, FROM_HERE = 0x10, FROM_TABLE = 0x30 };

enum instruction {
  NOP,
  SET_LOC,
  ADVANCE_LOC1,
  ADVANCE_LOC2,
  ADVANCE_LOC4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  IN_REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEF_CFA,
  DEF_CFA_REGISTER,
  DEF_CFA_OFFSET,
  DEF_CFA_EXPRESSION,
  EXPRESSION,
  OFFSET_EXTENDED_SF,
  DEF_CFA_SF,
  DEF_CFA_OFFSET_SF,
  VAL_OFFSET,
  VAL_OFFSET_SF,
  VAL_EXPRESSION,
  GNU_ARGS_SIZE = 0x2e,
  // These have an operand in their low six bits.
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0
};

enum { OP_DEREF = 0x06, OP_LIT0 = 0x30, OP_BREG0 = 0x70, PLT_EXPRESSION_BYTES = 11 };

struct cursor {
  struct window *window;
  uintptr_t at, end;
  bool failed;
};

// What the entries of many functions have in common.
struct cie {
  uint64_t code_factor;
  int64_t data_factor;
  uint8_t encoding;
  bool has_augmentation, is_signal;
  struct cursor instructions;
};

static uint64_t fixed(struct cursor *in, size_t size) {
  uint64_t value = 0;
  in->failed |= in->at + size > in->end || !window_read(in->window, in->at, &value, size);
  in->at += size;
  return in->failed ? 0 : value;
}

static uint64_t leb(struct cursor *in, bool is_signed) {
  uint64_t value = 0, byte = 0x80;
  int shift = 0;
  for (; byte & 0x80 && shift < 64; shift += 7)
    value |= ((byte = fixed(in, 1)) & 0x7f) << shift;
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uintptr_t pointer(struct cursor *in, uint8_t encoding) {
  uintptr_t base = (encoding & 0x70) == FROM_HERE ? in->at : 0;
  switch (encoding & 0x0f) {
  case ULEB:
  case SLEB:
    return base + leb(in, (encoding & 0x0f) == SLEB);
  case U16:
    return base + fixed(in, 2);
  case S16:
    return base + (uintptr_t)(int16_t)fixed(in, 2);
  case U32:
    return base + fixed(in, 4);
  case S32:
    return base + (uintptr_t)(int32_t)fixed(in, 4);
  default:
    return base + fixed(in, 8);
  }
}

static struct cursor entry_at(struct window *window, uintptr_t address) {
  struct cursor in = {window, address, address + 4, false};
  uint64_t length = fixed(&in, 4);
  in.end += length;
  in.failed |= length == UINT32_MAX; // No linker writes the 64-bit form.
  return in;
}

// The last entry that begins at or before an address, from the linker's sorted table; 0 if none.
static uintptr_t find_entry(struct window *window, uintptr_t table, uintptr_t address) {
  struct cursor in = {window, table, UINTPTR_MAX, false};
  uint64_t head = fixed(&in, 4);
  if ((head & 0xff) != 1 || head >> 24 != (FROM_TABLE | S32))
    return 0;
  pointer(&in, (uint8_t)(head >> 8));
  uintptr_t low = 0, high = pointer(&in, (uint8_t)(head >> 16)), pairs = in.at, entry = 0;
  while (low < high && !in.failed) {
    uintptr_t middle = low + (high - low) / 2;
    in.at = pairs + 8 * middle;
    if (table + pointer(&in, S32) > address) {
      high = middle;
    } else {
      entry = table + pointer(&in, S32);
      low = middle + 1;
    }
  }
  return in.failed ? 0 : entry;
}

static struct cie read_cie(struct window *window, uintptr_t address) {
  struct cie cie = {0};
  struct cursor in = entry_at(window, address);
  char letters[LONGEST_AUGMENTATION + 1] = "";
  in.failed |= fixed(&in, 4) != 0;
  uint64_t version = fixed(&in, 1);
  for (int i = 0; (letters[i] = (char)fixed(&in, 1)); i++)
    in.failed |= i == LONGEST_AUGMENTATION - 1;
  cie.code_factor = leb(&in, false);
  cie.data_factor = (int64_t)leb(&in, true);
  in.failed |= (version == 1 ? fixed(&in, 1) : leb(&in, false)) != RETURN_ADDRESS;
  cie.has_augmentation = letters[0] == 'z';
  in.failed |= letters[0] && !cie.has_augmentation;
  uintptr_t size = cie.has_augmentation ? leb(&in, false) : 0, after = in.at + size;
  for (const char *letter = letters; *letter; letter++) {
    cie.is_signal |= *letter == 'S';
    if (*letter == 'R')
      cie.encoding = (uint8_t)fixed(&in, 1);
    else if (*letter == 'P')
      pointer(&in, (uint8_t)fixed(&in, 1));
    else if (*letter == 'L')
      fixed(&in, 1);
  }
  in.at = after;
  cie.instructions = in;
  return cie;
}

static void note_saved(struct rule *rule, uint64_t number, enum saved where, int64_t offset) {
  if (number == FRAME_POINTER) {
    rule->saved = where;
    rule->saved_offset = (int32_t)offset;
  } else if (number == RETURN_ADDRESS) {
    rule->kind =
        where == UNCHANGED || (where == AT_CFA && offset == -8) ? RULE_PLAIN : RULE_UNKNOWN;
  }
}

// Moves past a DWARF expression, and gives a cursor on it.
static struct cursor expression(struct cursor *in) {
  uintptr_t size = leb(in, false);
  in->failed |= size > in->end - in->at;
  in->at += size;
  return (struct cursor){in->window, in->at - size, in->at, in->failed};
}

// Compilers write two: that of a function which aligns its stack, and that of the PLT, whose
// entries of 16 bytes push a word part of the way through.
static void define_cfa_by(struct cursor in, struct rule *rule) {
  bool of_plt = in.end - in.at == PLT_EXPRESSION_BYTES;
  uint64_t base = fixed(&in, 1) - OP_BREG0;
  rule->cfa_offset = (int32_t)leb(&in, true);
  rule->cfa_is_read = fixed(&in, 1) == OP_DEREF && in.at == in.end;
  if (of_plt && base == STACK_POINTER) {
    in.at += 3;
    rule->cfa_offset += (rule->address & 15) >= fixed(&in, 1) - OP_LIT0 ? 8 : 0;
  } else if (!rule->cfa_is_read) {
    base = NO_REGISTER;
  }
  rule->cfa_register = base < RETURN_ADDRESS ? (uint8_t)base : NO_REGISTER;
}

static void note_saved_by(struct cursor in, uint64_t number, struct rule *rule) {
  bool plain = fixed(&in, 1) == OP_BREG0 + FRAME_POINTER;
  int64_t offset = (int64_t)leb(&in, true);
  note_saved(rule, number, plain && in.at == in.end ? AT_FRAME_POINTER : LOST, offset);
}

// An instruction about one register.
static void run_for(uint64_t number, enum instruction instruction, struct cursor *in,
                    const struct cie *cie, struct rule *rule) {
  switch (instruction) {
  case OFFSET:
  case OFFSET_EXTENDED:
  case OFFSET_EXTENDED_SF:
    note_saved(rule, number, AT_CFA,
               (int64_t)(leb(in, instruction == OFFSET_EXTENDED_SF) * (uint64_t)cie->data_factor));
    break;
  case RESTORE:
  case RESTORE_EXTENDED:
  case SAME_VALUE:
    note_saved(rule, number, UNCHANGED, 0);
    break;
  case UNDEFINED:
    note_saved(rule, number, LOST, 0);
    rule->kind = number == RETURN_ADDRESS ? RULE_OUTERMOST : rule->kind;
    break;
  case IN_REGISTER:
  case VAL_OFFSET:
  case VAL_OFFSET_SF:
    leb(in, false);
    note_saved(rule, number, LOST, 0);
    break;
  case EXPRESSION:
    note_saved_by(expression(in), number, rule);
    break;
  case VAL_EXPRESSION:
    expression(in);
    note_saved(rule, number, LOST, 0);
    break;
  case DEF_CFA:
  case DEF_CFA_SF:
    rule->cfa_offset =
        (int32_t)(instruction == DEF_CFA ? leb(in, false)
                                         : leb(in, true) * (uint64_t)cie->data_factor);
    // fall through
  case DEF_CFA_REGISTER:
    rule->cfa_register = number < RETURN_ADDRESS ? (uint8_t)number : NO_REGISTER;
    rule->cfa_is_read = false;
    break;
  default:
    in->failed = true;
  }
}

// Runs instructions up to the rule's address, and gives whether all were understood.
static bool run(struct cursor in, const struct cie *cie, uintptr_t location, struct rule *rule) {
  struct rule remembered[DEEPEST_REMEMBERED];
  int depth = 0;
  while (in.at < in.end && !in.failed && location <= rule->address) {
    uint64_t byte = fixed(&in, 1), operand = byte & 0x3f;
    enum instruction instruction = byte & 0xc0 ? byte & 0xc0 : byte;
    switch (instruction) {
    case NOP:
      break;
    case SET_LOC:
      location = pointer(&in, cie->encoding);
      break;
    case ADVANCE_LOC:
      location += operand * cie->code_factor;
      break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
      location += fixed(&in, (size_t)1 << (instruction - ADVANCE_LOC1)) * cie->code_factor;
      break;
    case REMEMBER_STATE:
      if (depth == DEEPEST_REMEMBERED)
        return false;
      remembered[depth++] = *rule;
      break;
    case RESTORE_STATE:
      if (depth == 0)
        return false;
      *rule = remembered[--depth];
      break;
    case DEF_CFA_OFFSET:
      rule->cfa_offset = (int32_t)leb(&in, false);
      break;
    case DEF_CFA_OFFSET_SF:
      rule->cfa_offset = (int32_t)(leb(&in, true) * (uint64_t)cie->data_factor);
      break;
    case DEF_CFA_EXPRESSION:
      define_cfa_by(expression(&in), rule);
      break;
    case GNU_ARGS_SIZE:
      leb(&in, false);
      break;
    default:
      run_for(byte & 0xc0 ? operand : leb(&in, false), instruction, &in, cie, rule);
    }
  }
  return !in.failed;
}

void rule_read(struct window *window, uintptr_t table, struct rule *rule) {
  uintptr_t entry = table ? find_entry(window, table, rule->address) : 0;
  if (!entry)
    return;
  struct cursor in = entry_at(window, entry);
  struct cie cie = read_cie(window, entry + 4 - fixed(&in, 4));
  uintptr_t start = pointer(&in, cie.encoding), size = pointer(&in, cie.encoding & 0x0f);
  if (cie.has_augmentation)
    expression(&in); // It too is a length and so many bytes.
  if (in.failed || cie.instructions.failed || rule->address - start >= size)
    return;
  rule->into_function = (uint32_t)(rule->address - start);
  rule->cfa_register = NO_REGISTER;
  if (cie.is_signal)
    rule->kind = RULE_SIGNAL;
  else if (!run(cie.instructions, &cie, start, rule) || !run(in, &cie, start, rule) ||
           (rule->cfa_register == NO_REGISTER && rule->kind != RULE_OUTERMOST))
    rule->kind = RULE_UNKNOWN;
}
