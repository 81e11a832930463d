// Libraries that work with or without MPI test a weak reference to one of its functions. In a
// process without MPI the loader binds that to the collector's wrapper, so it is set to null again.
#include "job.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

static void clear(const struct dl_phdr_info *module, uintptr_t address) {
  uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE), page = address & ~(size - 1);
  bool writable = false, sealed = false;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    uintptr_t start = module->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
    writable |=
        segment->p_type == PT_LOAD && segment->p_flags & PF_W && address >= start && address < end;
    // The loader has made the whole pages of this segment read-only.
    sealed |=
        segment->p_type == PT_GNU_RELRO && page >= (start & ~(size - 1)) && page + size <= end;
  }
  if (!writable || (sealed && mprotect((void *)page, size, PROT_READ | PROT_WRITE)))
    return;
  *(void **)address = NULL;
  if (sealed)
    mprotect((void *)page, size, PROT_READ);
}

static int clear_in(struct dl_phdr_info *module, size_t size, void *unused) {
  (void)size, (void)unused;
  uintptr_t values[DT_STRSZ + 1] = {0}, base = module->dlpi_addr, relative = 0;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type != PT_DYNAMIC)
      continue;
    for (const ElfW(Dyn) *entry = (void *)(base + module->dlpi_phdr[i].p_vaddr); entry->d_tag;
         entry++)
      if (entry->d_tag > 0 && entry->d_tag <= DT_STRSZ)
        values[entry->d_tag] = entry->d_un.d_val;
      else if (entry->d_tag == DT_RELACOUNT)
        relative = entry->d_un.d_val;
  }
  // The loader has turned these into addresses, unless the section is read-only.
  if (!values[DT_RELA] || values[DT_RELA] < base || values[DT_SYMTAB] < base)
    return 0;
  const ElfW(Rela) *relocations = (void *)values[DT_RELA];
  for (size_t i = relative; i < values[DT_RELASZ] / sizeof *relocations; i++) {
    const ElfW(Sym) *symbol = (ElfW(Sym) *)values[DT_SYMTAB] + ELF64_R_SYM(relocations[i].r_info);
    const char *name = (char *)values[DT_STRTAB] + symbol->st_name;
    uintptr_t address = base + relocations[i].r_offset;
    if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF &&
        is_function_name(name) && is_ours(*(void **)address) && !look_up(RTLD_NEXT, name))
      clear(module, address);
  }
  return 0;
}

__attribute__((constructor)) static void clear_weak_references(void) {
  if (sizeof(void *) == sizeof(Elf64_Addr) && !look_up(RTLD_NEXT, "PMPI_Init"))
    dl_iterate_phdr(clear_in, NULL);
  (void)dlerror();
}
