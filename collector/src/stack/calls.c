// The stack above each call, without unwinding each time. Unwinding depends only on where it starts
// and on the words of the stack that it reads, so while those are the same, so is its result.
#include "unwind.h"

#include <stdlib.h>
#include <string.h>

// Of those that share a list. A routine that many call with equal frames has one for each caller.
enum { MOST_ALIKE = 32 };

struct known_call {
  struct known_call *next;
  const void *what, *frame, *from;
  unsigned unloads;
  int32_t plain_site, stack;
  int32_t site; // NO_SITE in Python, whose own stack may differ each time.
  int word_count;
  struct stack_word words[];
};

// Innermost first: a word is read only when those before it show that it is on the stack.
static READS_ANYTHING bool holds(const struct known_call *known) {
  for (int i = 0; i < known->word_count; i++)
    if (*known->words[i].at != known->words[i].value)
      return false;
  return true;
}

static int32_t in_python(struct stacks *stacks, int32_t plain_site, int32_t stack) {
  return plain_site == NO_SITE
             ? NO_SITE
             : site_of_stack(stacks->thread, plain_site, stack, python_stack(stacks));
}

static RARE int32_t first_call(struct stacks *stacks, const struct stacked_call *call,
                               struct known_call **list) {
  if (call->anywhere && (stack_of_frame(stacks, call->frame), stacks->in_handler))
    return NO_SITE;
  int32_t plain_site = call->plain_site(call->context), stack = NO_FRAME, site = NO_SITE;
  stacks->word_count = 0;
  if (plain_site != NO_SITE) {
    stack = stack_of_frame(stacks, call->frame);
    site = (call->anywhere ? stacks->from_python : stacks->in_python)
               ? NO_SITE
               : site_of_stack(stacks->thread, plain_site, stack, NO_FRAME);
  }
  size_t words = (size_t)stacks->word_count * sizeof *stacks->words;
  struct known_call *known = malloc(sizeof *known + words);
  if (known) {
    *known = (struct known_call){.next = *list,
                                 .what = call->what,
                                 .frame = call->frame,
                                 .from = ((const void *const *)call->frame)[1],
                                 .unloads = unloads,
                                 .plain_site = plain_site,
                                 .stack = stack,
                                 .site = site,
                                 .word_count = stacks->word_count};
    memcpy(known->words, stacks->words, words);
    *list = known;
  }
  for (int count = 0; *list && count < MOST_ALIKE; count++)
    list = &(*list)->next;
  free(*list);
  *list = NULL;
  return site != NO_SITE ? site : in_python(stacks, plain_site, stack);
}

int32_t stack_site(struct stacks *stacks, const struct stacked_call *call) {
  if (!STACKS_ARE_TAKEN || !call->frame)
    return call->plain_site(call->context);
  const void *from = ((const void *const *)call->frame)[1];
  uintptr_t key = (uintptr_t)from * 31 + (uintptr_t)call->frame;
  struct known_call **list = &stacks->calls[key * 0x9E3779B97F4A7C15U >> (64 - CALL_BITS)];
  for (struct known_call **link = list, *known; (known = *link); link = &known->next) {
    if (known->from != from || known->frame != call->frame || known->what != call->what ||
        known->unloads != atomic_load_explicit(&unloads, memory_order_relaxed) || !holds(known))
      continue;
    if (link != list) {
      *link = known->next;
      known->next = *list;
      *list = known;
    }
    return known->site != NO_SITE ? known->site
                                  : in_python(stacks, known->plain_site, known->stack);
  }
  return first_call(stacks, call, list);
}
