// Takes a datatype apart: into the bytes that it touches, and the period of its type signature.
#include "check.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPANS = 1 << 20, MOST_RUNS = 64 };

// So many elements of one predefined type.
struct elements {
  MPI_Datatype type;
  int64_t size, count;
};

struct layout {
  struct region region;
  int64_t extent, size;
  // The signature is these over and over. There are none if they would be too many.
  struct elements runs[MOST_RUNS];
  int run_count;
  bool irregular;
  char *signature;
};

// What MPI_Type_get_contents gives.
struct recipe {
  int combiner, *integers;
  MPI_Aint *addresses;
  MPI_Datatype *types;
};

static struct layout *take_apart(MPI_Datatype type);

int64_t extent_of(MPI_Datatype type) {
  MPI_Aint lower = 0, extent = 0;
  REAL(Type_get_extent)(type, &lower, &extent);
  return extent;
}

void layout_free(struct layout *layout) {
  if (layout) {
    free(layout->region.spans.bytes);
    free(layout->signature);
  }
  free(layout);
}

static void add_span(struct region *region, int64_t from, int64_t to) {
  struct span *spans = region->spans.bytes;
  if (region->count && spans[region->count - 1].to == from) {
    spans[region->count - 1].to = to;
  } else if (to > from) {
    spans = region->count < MOST_SPANS
                ? buffer_reserve(&region->spans, (region->count + 1) * sizeof *spans)
                : NULL;
    region->unknown |= !spans;
    if (spans)
      spans[region->count++] = (struct span){from, to};
  }
}

static void repeat(struct region *into, const struct layout *of, int64_t at, int64_t count) {
  const struct span *spans = of->region.spans.bytes;
  into->unknown |= of->region.unknown && count > 0;
  if (of->region.count == 1 && spans->to - spans->from == of->extent) {
    add_span(into, at + spans->from, at + spans->from + count * of->extent);
    return;
  }
  for (; count > 0 && of->region.count && !into->unknown; count--, at += of->extent)
    for (size_t i = 0; i < of->region.count; i++)
      add_span(into, at + spans[i].from, at + spans[i].to);
}

static void add_run(struct layout *into, struct elements run) {
  struct elements *last = into->run_count ? &into->runs[into->run_count - 1] : NULL;
  if (last && last->type == run.type)
    last->count += run.count;
  else if (into->run_count < MOST_RUNS)
    into->runs[into->run_count++] = run;
  else
    into->irregular = true;
}

// Adds a part's signature for so many bytes, which are whole periods.
static void add_signature(struct layout *into, const struct layout *part, int64_t bytes) {
  into->irregular |= part->irregular && bytes > 0;
  for (int at = 0; bytes > 0 && part->run_count && !into->irregular; at++) {
    struct elements run = part->runs[at % part->run_count];
    run.count = part->run_count == 1 ? bytes / run.size : run.count;
    add_run(into, run);
    bytes -= run.count * run.size;
  }
}

static void add_predefined(struct layout *into, MPI_Datatype type, int64_t at) {
  int64_t size = bytes_of(1, type);
  add_span(&into->region, at, at + size);
  if (size > 0)
    add_run(into, (struct elements){type, size, 1});
}

// The types for MPI_MINLOC are predefined, and yet made of two.
static void fill_predefined(struct layout *into, MPI_Datatype type) {
  const MPI_Datatype pairs[][2] = {
      {MPI_2INT, MPI_INT},      {MPI_FLOAT_INT, MPI_FLOAT}, {MPI_DOUBLE_INT, MPI_DOUBLE},
      {MPI_LONG_INT, MPI_LONG}, {MPI_SHORT_INT, MPI_SHORT}, {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE}};
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    if (pairs[i][0] == type) {
      int64_t size = bytes_of(1, pairs[i][1]);
      add_predefined(into, pairs[i][1], 0);
      add_predefined(into, MPI_INT, size < (int64_t)sizeof(int) ? (int64_t)sizeof(int) : size);
      return;
    }
  }
#ifndef SIMULATED
  const MPI_Datatype twins[][2] = {{MPI_2INTEGER, MPI_INTEGER},
                                   {MPI_2REAL, MPI_REAL},
                                   {MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION}};
  for (size_t i = 0; i < sizeof twins / sizeof *twins; i++) {
    if (twins[i][0] == type) {
      add_predefined(into, twins[i][1], 0);
      add_predefined(into, twins[i][1], bytes_of(1, twins[i][1]));
      return;
    }
  }
#endif
  add_predefined(into, type, 0);
}

// The numbers are the sizes, the sizes of the part and its starts, each for so many dimensions.
static void add_subarray(struct region *into, const struct layout *old, const int *numbers,
                         int dimensions, int left, int64_t at) {
  bool row_major = numbers[3 * (size_t)dimensions] == MPI_ORDER_C;
  int own = row_major ? dimensions - left : left - 1;
  int64_t step = old->extent;
  for (int inner = 1; inner < left; inner++)
    step *= numbers[row_major ? own + inner : own - inner];
  at += numbers[2 * dimensions + own] * step;
  if (left == 1)
    repeat(into, old, at, numbers[dimensions + own]);
  for (int i = 0; left > 1 && i < numbers[dimensions + own] && !into->unknown; i++)
    add_subarray(into, old, numbers, dimensions, left - 1, at + i * step);
}

static void place(struct region *into, const struct layout *old, struct recipe how) {
  const int *n = how.integers;
  if (how.combiner == MPI_COMBINER_DUP || how.combiner == MPI_COMBINER_RESIZED) {
    repeat(into, old, 0, 1);
    return;
  }
  if (how.combiner == MPI_COMBINER_CONTIGUOUS) {
    repeat(into, old, 0, n[0]);
    return;
  }
  if (how.combiner == MPI_COMBINER_SUBARRAY) {
    add_subarray(into, old, n + 1, n[0], n[0], 0);
    return;
  }
  for (int64_t i = 0; i < n[0] && !into->unknown; i++) {
    if (how.combiner == MPI_COMBINER_VECTOR)
      repeat(into, old, i * n[2] * old->extent, n[1]);
    else if (how.combiner == MPI_COMBINER_HVECTOR)
      repeat(into, old, i * how.addresses[0], n[1]);
    else if (how.combiner == MPI_COMBINER_INDEXED)
      repeat(into, old, n[1 + n[0] + i] * old->extent, n[1 + i]);
    else if (how.combiner == MPI_COMBINER_HINDEXED)
      repeat(into, old, how.addresses[i], n[1 + i]);
    else if (how.combiner == MPI_COMBINER_INDEXED_BLOCK)
      repeat(into, old, n[2 + i] * old->extent, n[1]);
    else if (how.combiner == MPI_COMBINER_HINDEXED_BLOCK)
      repeat(into, old, how.addresses[i], n[1]);
    else
      into->unknown = true;
  }
}

static int combiner_of(MPI_Datatype type, int sizes[3]) {
  int combiner = MPI_UNDEFINED;
  // The plain call fails for a type that was made with large counts.
  return REAL(Type_get_envelope)(type, &sizes[0], &sizes[1], &sizes[2], &combiner) == MPI_SUCCESS
             ? combiner
             : MPI_UNDEFINED;
}

static void fill_derived(struct layout *into, struct recipe how, int types) {
  for (int i = 0; i < types; i++) {
    struct layout *old = take_apart(how.types[i]);
    if (!old) {
      into->irregular = into->region.unknown = true;
    } else if (how.combiner == MPI_COMBINER_STRUCT) {
      repeat(&into->region, old, how.addresses[i], how.integers[1 + i]);
      add_signature(into, old, how.integers[1 + i] * old->size);
    } else {
      place(&into->region, old, how);
      memcpy(into->runs, old->runs, sizeof into->runs);
      into->run_count = old->run_count;
      into->irregular = old->irregular;
    }
    layout_free(old);
    int sizes[3];
    if (combiner_of(how.types[i], sizes) != MPI_COMBINER_NAMED && sizes[2] > 0)
      REAL(Type_free)(&how.types[i]);
  }
}

static struct layout *take_apart(MPI_Datatype type) {
  struct layout *made = calloc(1, sizeof *made);
  if (!made)
    return NULL;
  made->extent = extent_of(type);
  made->size = bytes_of(1, type);
  int sizes[3] = {0, 0, 0};
  struct recipe how = {.combiner = combiner_of(type, sizes)};
  if (how.combiner == MPI_COMBINER_NAMED) {
    fill_predefined(made, type);
    return made;
  }
  how.integers = calloc((size_t)sizes[0] + 1, sizeof(int));
  how.addresses = calloc((size_t)sizes[1] + 1, sizeof(MPI_Aint));
  how.types = calloc((size_t)sizes[2] + 1, sizeof(MPI_Datatype));
  if (how.integers && how.addresses && how.types && sizes[2] > 0 &&
      REAL(Type_get_contents)(type, sizes[0], sizes[1], sizes[2], how.integers, how.addresses,
                              how.types) == MPI_SUCCESS)
    fill_derived(made, how, sizes[2]);
  else
    made->irregular = made->region.unknown = true;
  free(how.integers);
  free(how.addresses);
  free(how.types);
  return made;
}

// As in "MPI_INT:4:2,MPI_DOUBLE:8:1": each run's type, the size of that, and how many.
static char *spell(const struct layout *layout) {
  size_t room = (size_t)layout->run_count * (MPI_MAX_OBJECT_NAME + 48) + 1, used = 0;
  char *text = layout->irregular ? NULL : calloc(room, 1);
  for (int i = 0; text && i < layout->run_count; i++) {
    char name[MPI_MAX_OBJECT_NAME] = "";
    int length = 0;
    REAL(Type_get_name)(layout->runs[i].type, name, &length);
    used += (size_t)snprintf(text + used, room - used, "%s%s:%lld:%lld", i ? "," : "", name,
                             (long long)layout->runs[i].size,
                             layout->run_count == 1 ? 1 : (long long)layout->runs[i].count);
  }
  return text;
}

int32_t region_add(struct call *call, struct region *region, struct share share) {
  struct rank *rank = call->thread->rank;
  if (share.type == MPI_DATATYPE_NULL)
    return NO_SITE;
  pthread_mutex_lock(&rank->lock);
  struct known_handle *known = known_handle(rank, (word)share.type);
  if (known && !known->layout && (known->layout = take_apart(share.type)))
    known->layout->signature = spell(known->layout);
  const struct layout *layout = known ? known->layout : NULL;
  if (layout && region)
    repeat(region, layout, share.address, share.count);
  int32_t name =
      layout && layout->signature ? site_of_text(call->thread, NAME, layout->signature) : NO_SITE;
  pthread_mutex_unlock(&rank->lock);
  return name;
}
