#include "log.h"

#include <stdlib.h>
#include <string.h>

void *buffer_grow(struct buffer *buffer, size_t size) {
  void *grown = realloc(buffer->bytes, 2 * size);
  if (!grown) {
    host_out_of_memory();
    return NULL;
  }
  *buffer = (struct buffer){grown, 2 * size};
  return grown;
}

// Loops make the same calls again and again, and what a file costs a job is its number of pages.
// Gives true if a record has been written as a repeat; if not, it is kept for the next time.
static bool repeat(struct thread *thread, struct head of, int64_t time, size_t items) {
  const char *bytes = (const char *)((struct call_record *)thread->record.bytes + 1);
  uint64_t head = of.kind_and_words | (uint64_t)(uint32_t)of.number << 32, hash = head, word;
  size_t words = items * sizeof(struct item) / sizeof word;
  for (size_t i = 0; i < words; i++) {
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    hash = (hash << 7 | hash >> 57) + word;
  }
  uint8_t *place = &thread->places_by_hash[(mix(0, hash) >> 48) % sizeof thread->places_by_hash];
  const struct written *before = &thread->written[*place];
  uint64_t step = (uint64_t)(time - thread->last_time);
  uint64_t difference = (before->head ^ head) | step >> (32 - PLACE_BITS);
  for (size_t i = 0; i < words; i++) {
    memcpy(&word, bytes + i * sizeof word, sizeof word);
    difference |= before->items[i] ^ word;
  }
  if (!difference) {
    struct head again = head_of(AGAIN, (int32_t)(step << PLACE_BITS | *place), sizeof again);
    host_write(thread, &again, sizeof again, time);
    return true;
  }
  *place = thread->next_place++ % PLACES;
  thread->written[*place].head = head;
  memcpy(thread->written[*place].items, bytes, words * sizeof word);
  return false;
}

static void write_call(struct thread *thread, enum record_kind kind, int32_t number, int64_t time,
                       size_t items) {
  size_t size = sizeof(struct call_record) + items * sizeof(struct item);
  struct call_record *record = buffer_reserve(&thread->record, size);
  if (record) {
    *record = (struct call_record){head_of(kind, number, size), time};
    if (items > REPEATED_ITEMS || !repeat(thread, head_of(kind, number, size), time, items))
      host_write(thread, record, size, time);
    thread->last_time = time;
  }
}

void log_call(struct thread *thread, enum record_kind kind, int32_t number, int64_t time) {
  if (thread->empty_poll_end)
    log_end_polling(thread);
  if (thread->poll_sites) {
    log_flush_polls(thread);
    thread->poll_sites = 0;
  }
  write_call(thread, kind, number, time, thread->items);
  thread->items = 0;
}

void log_whole_call(struct thread *thread, int32_t site, int64_t start, int64_t end) {
  write_call(thread, ENTER, site, start, 0);
  write_call(thread, LEAVE, 0, end, thread->items);
  thread->items = 0;
}

void log_definition(struct thread *thread, enum record_kind kind, const struct head *fixed,
                    size_t fixed_size, const void *list, size_t list_size, const char *const *texts,
                    int text_count) {
  size_t size = fixed_size + list_size;
  for (int i = 0; i < text_count; i++)
    size += strlen(texts[i]) + 1;
  size = (size + 7) / 8 * 8;
  // A rank that has crashed may not be able to allocate.
  char small[1024] = "";
  char *record = size <= sizeof small ? small : calloc(size, 1);
  if (!record) {
    host_out_of_memory();
    return;
  }
  struct head head = head_of(kind, fixed->number, size);
  memcpy(record, fixed, fixed_size);
  memcpy(record, &head, sizeof head);
  if (list_size)
    memcpy(record + fixed_size, list, list_size);
  char *end = record + fixed_size + list_size;
  for (int i = 0; i < text_count; i++)
    end = stpcpy(end, texts[i]) + 1;
  host_write(thread, record, size, 0);
  if (record != small)
    free(record);
}

void log_fault(struct thread *thread, const char *kind, int32_t site, int32_t other,
               const char *text) {
  struct fault_record record = {.head.number = site, .other_site = other};
  const char *texts[] = {kind, text};
  log_definition(thread, FAULT, &record.head, sizeof record, NULL, 0, texts, 2);
}
