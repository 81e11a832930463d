// The frames that a thread has written, by their caller and address.
#include "kernel.h"
#include "unwind.h"

// A recursion can make new stacks for ever. Past the most, they are forgotten and written again.
enum { FIRST_SLOTS = 1 << 10, MOST_SLOTS = 1 << 19 };

static struct frame_slot *probe(struct frame_slot *slots, size_t count, int32_t caller,
                                uintptr_t address) {
  for (size_t at = mix((uint64_t)caller << 40, address) >> 20;; at++) {
    struct frame_slot *slot = &slots[at & (count - 1)];
    if (!slot->address || (slot->address == address && slot->caller == caller))
      return slot;
  }
}

void frames_forget(struct stacks *stacks) {
  if (stacks->slots)
    kernel_unmap(stacks->slots, stacks->slot_count * sizeof *stacks->slots);
  stacks->slots = NULL;
  stacks->slot_count = stacks->slots_used = 0;
}

static RARE bool grow(struct stacks *stacks) {
  if (stacks->slot_count == MOST_SLOTS)
    frames_forget(stacks);
  size_t count = stacks->slots ? 2 * stacks->slot_count : FIRST_SLOTS, used = stacks->slots_used;
  struct frame_slot *slots = kernel_map(count * sizeof *slots, -1, 0);
  if (!slots)
    return false;
  for (const struct frame_slot *old = stacks->slots; old && old < stacks->slots + count / 2; old++)
    if (old->address)
      *probe(slots, count, old->caller, old->address) = *old;
  frames_forget(stacks);
  stacks->slots = slots;
  stacks->slot_count = count;
  stacks->slots_used = used;
  return true;
}

struct frame_slot *frame_slot(struct stacks *stacks, int32_t caller, uintptr_t address) {
  if (2 * stacks->slots_used >= stacks->slot_count && !grow(stacks))
    return NULL;
  struct frame_slot *slot = probe(stacks->slots, stacks->slot_count, caller, address);
  if (!slot->address) {
    *slot = (struct frame_slot){address, caller, NO_FRAME};
    stacks->slots_used++;
  }
  return slot;
}
