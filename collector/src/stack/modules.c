// Finds the program or library that holds an address. The loader's own list is behind a lock that
// the interrupted thread may hold, so the kernel's list of mappings is read in its place.
#include "kernel.h"
#include "unwind.h"

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

// After a look that did not find its address.
enum { PAUSE_NS = 100 * 1000 * 1000 };

atomic_uint unloads;
_Atomic uintptr_t python_code;

void stacks_note_unloads(unsigned count) { unloads = count; }

// What the lines so far have told.
struct listing {
  size_t path_bytes;
  uintptr_t header, header_inode;
};

// Reads a field's leading digits as hexadecimal, and moves on to the next field.
static uintptr_t field(const char **text) {
  uintptr_t value = 0;
  const char *at = *text;
  for (; (*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'f'); at++)
    value = value << 4 | (uintptr_t)(*at <= '9' ? *at - '0' : *at - 'a' + 10);
  if (*at == '-' && at > *text)
    at++;
  else
    at += strcspn(at, " ");
  *text = at + strspn(at, " ");
  return value;
}

// As in "7f3a1c026000-7f3a1c17b000 r-xp 00026000 fe:00 1234    /usr/lib/libc.so.6".
static void take_line(struct stacks *stacks, struct listing *listing, const char *line) {
  uintptr_t start = field(&line), end = field(&line);
  bool executable = strnlen(line, 3) == 3 && line[2] == 'x';
  field(&line);
  uintptr_t offset = field(&line);
  field(&line);
  uintptr_t inode = field(&line);
  bool named = inode || !strcmp(line, "[vdso]");
  if (named && !offset) {
    listing->header = start;
    listing->header_inode = inode;
  }
  size_t size = strnlen(line, PATH_MAX) + 1;
  if (!executable || stacks->module_count == MOST_MODULES || size > PATH_MAX ||
      listing->path_bytes + size > MODULE_PATH_BYTES)
    return;
  stacks->modules[stacks->module_count++] =
      (struct module){.start = start,
                      .end = end,
                      .header = named && inode == listing->header_inode ? listing->header : 0,
                      .path = memcpy(stacks->paths + listing->path_bytes, line, size),
                      .number = NO_MODULE};
  listing->path_bytes += size;
}

static void look(struct stacks *stacks) {
  // The process's own list is empty once its first thread has ended.
  int file = kernel_open("/proc/thread-self/maps", O_RDONLY);
  if (file < 0)
    return;
  struct listing listing = {0};
  char *text = stacks->text;
  stacks->module_count = 0;
  size_t kept = 0;
  for (long more; (more = syscall(SYS_read, file, text + kept, sizeof stacks->text - kept)) > 0;) {
    char *line = text, *end = text + kept + more;
    for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
      *stop = '\0';
      take_line(stacks, &listing, line);
    }
    kept = (size_t)(end - line);
    memmove(text, line, kept);
  }
  kernel_close(file);
}

struct module *module_known(struct stacks *stacks, uintptr_t address) {
  for (int low = 0, high = stacks->module_count; low < high;) {
    struct module *middle = &stacks->modules[(low + high) / 2];
    if (address < middle->start)
      high = (low + high) / 2;
    else if (address >= middle->end)
      low = (low + high) / 2 + 1;
    else
      return middle;
  }
  return NULL;
}

// Finds the unwind table, and gives what the loader has added to the file's own addresses.
static uintptr_t read_headers(struct window *window, struct module *module) {
  Elf64_Ehdr file;
  Elf64_Phdr segment;
  if (!window_read(window, module->header, &file, sizeof file) ||
      memcmp(file.e_ident, ELFMAG, SELFMAG) != 0) {
    module->header = 0;
    return 0;
  }
  uintptr_t first = UINTPTR_MAX, table = 0;
  for (size_t i = 0; i < file.e_phnum; i++) {
    if (!window_read(window, module->header + file.e_phoff + i * sizeof segment, &segment,
                     sizeof segment))
      break;
    if (segment.p_type == PT_LOAD && first == UINTPTR_MAX)
      first = segment.p_vaddr - segment.p_offset;
    else if (segment.p_type == PT_GNU_EH_FRAME)
      table = segment.p_vaddr;
  }
  module->table = table ? module->header - first + table : 0;
  return module->header - first;
}

static bool holds(const struct module *module, uintptr_t address) {
  return address >= module->start && address < module->end;
}

static void define(struct stacks *stacks, struct module *module) {
  uintptr_t bias = read_headers(&stacks->code, module);
  const char *path = module->header ? module->path : "";
  struct stat file;
  bool found = !syscall(SYS_newfstatat, AT_FDCWD, path, &file, 0);
  bool ours = holds(module, (uintptr_t)define);
  module->number = stacks->modules_written++;
  module->is_python = holds(module, python_code);
  module->is_below_main =
      ours || strstr(path, "/libc.so") || strstr(path, "/libc-2.") || strstr(path, "/libpthread");
  size_t size = (sizeof(struct module_record) + strlen(path) + 8) / 8 * 8;
  struct module_record *record = memset(stacks->text, 0, size);
  *record = (struct module_record){.head = head_of(MODULE, module->number, size),
                                   .role = ours                ? COLLECTOR_MODULE
                                           : module->is_python ? PYTHON_MODULE
                                                               : PLAIN_MODULE,
                                   .bias = (int64_t)bias,
                                   .size = found ? file.st_size : 0,
                                   .changed = found ? file.st_mtime : 0};
  memcpy(record + 1, path, strlen(path));
  host_write(stacks->thread, record, size, 0);
}

struct module *module_at(struct stacks *stacks, uintptr_t address) {
  struct module *module = module_known(stacks, address);
  if (!module && kernel_time(CLOCK_MONOTONIC) >= stacks->next_look) {
    look(stacks);
    module = module_known(stacks, address);
    stacks->next_look = module ? 0 : kernel_time(CLOCK_MONOTONIC) + PAUSE_NS;
  }
  if (module && module->number == NO_MODULE)
    define(stacks, module);
  return module;
}
