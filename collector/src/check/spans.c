// Sets of bytes, as lists of spans.
#include "check.h"
#include <stdlib.h>

static int by_start(const void *a, const void *b) {
  int64_t left = ((const struct span *)a)->from, right = ((const struct span *)b)->from;
  return (left > right) - (left < right);
}

int64_t region_tidy(struct region *region) {
  struct span *spans = region->spans.bytes;
  if (region->count < 2)
    return 0;
  bool sorted = true;
  for (size_t i = 1; i < region->count; i++)
    sorted &= spans[i - 1].from <= spans[i].from;
  if (!sorted)
    qsort(spans, region->count, sizeof *spans, by_start);
  int64_t twice = 0;
  size_t last = 0;
  for (size_t i = 1; i < region->count; i++) {
    if (spans[i].from > spans[last].to) {
      spans[++last] = spans[i];
    } else {
      twice += (spans[i].to < spans[last].to ? spans[i].to : spans[last].to) - spans[i].from;
      spans[last].to = spans[i].to > spans[last].to ? spans[i].to : spans[last].to;
    }
  }
  region->count = last + 1;
  return twice;
}

int64_t region_shared(const struct region *one, const struct region *other) {
  const struct span *a = one->spans.bytes, *b = other->spans.bytes;
  if (!one->count || !other->count || a[0].from >= b[other->count - 1].to ||
      b[0].from >= a[one->count - 1].to)
    return 0;
  int64_t bytes = 0;
  for (size_t i = 0, j = 0; i < one->count && j < other->count;) {
    int64_t from = a[i].from > b[j].from ? a[i].from : b[j].from;
    int64_t to = a[i].to < b[j].to ? a[i++].to : b[j++].to;
    bytes += to > from ? to - from : 0;
  }
  return bytes;
}
