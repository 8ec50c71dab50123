#include "plugin/detour.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#ifndef __x86_64__
#error "the jump and the search for calls are x86-64's"
#endif

/* 0 unless a symbol starts at FUNCTION. */
static size_t size_of(const char *function) {
  Dl_info found;
  void *symbol = NULL;
  return dladdr1(function, &found, &symbol, RTLD_DL_SYMENT) && symbol &&
                 found.dli_saddr == function
             ? static_cast<const Elf64_Sym *>(symbol)->st_size
             : 0;
}

static bool has_call(const char *code, size_t size, const char *function) {
  enum { CALL = 0xe8, CALL_BYTES = 5 };
  const char *end = code + size - (CALL_BYTES - 1);
  for (const char *at = code;
       (at = static_cast<const char *>(memchr(at, CALL, end - at))); at++) {
    int32_t distance;
    memcpy(&distance, at + 1, sizeof distance);
    if (distance == function - (at + CALL_BYTES))
      return true;
  }
  return false;
}

/* In a GCC that was built with link-time optimisation, the callers might have
   a copy of FUNCTION instead. */
static bool is_called(char *function) {
  auto search = [](dl_phdr_info *program, size_t, void *wanted) {
    for (int i = 0; i < program->dlpi_phnum; i++) {
      const Elf64_Phdr &segment = program->dlpi_phdr[i];
      if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
          has_call(
              reinterpret_cast<char *>(program->dlpi_addr + segment.p_vaddr),
              segment.p_filesz, static_cast<char *>(wanted)))
        return 1;
    }
    return -1; /* The program comes first, and its libraries do not matter. */
  };
  return dl_iterate_phdr(search, function) > 0;
}

/* The pages can run throughout, whichever request the system refuses. */
static bool let_change(char *code, size_t size, bool may_change) {
  size_t skew = reinterpret_cast<uintptr_t>(code) % getpagesize();
  // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec)
  return mprotect(code - skew, skew + size,
                  PROT_READ | PROT_EXEC | (may_change ? PROT_WRITE : 0)) == 0;
}

const char *detour::patch(char *gccs, const char *ours) {
  if (size_of(gccs) < sizeof spare || !is_called(gccs))
    return "this build of GCC cannot be patched";
  if (!let_change(gccs, sizeof spare, true))
    return "the system forbids patching the running compiler";
  code = gccs;
  memcpy(spare.to, static_cast<const void *>(&ours), sizeof ours);
  exchange();
  return NULL;
}

void detour::exchange() {
  bool may_change = let_change(code, sizeof spare, true);
  if (may_change)
    std::swap_ranges(code, code + sizeof spare,
                     reinterpret_cast<char *>(&spare));
  if (!may_change || !let_change(code, sizeof spare, false))
    fatal_error(input_location, "Heddle cannot patch the running compiler: %m");
}
