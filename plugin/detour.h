/* Puts a function of ours in front of one of GCC's that has no hook. The
   compiler has one thread, so the original is called by mending it for the
   length of that call. */
#ifndef HEDDLE_DETOUR_H
#define HEDDLE_DETOUR_H

#include "plugin/gcc.h"

#include <sys/mman.h>

template <typename Function> class detour {
public:
  /* Returns false if the system does not let the compiler's code change. */
  bool install(Function *gccs, Function *ours) {
    original = gccs;
    memcpy(spare.to, &ours, sizeof ours);
    return exchange();
  }

  template <typename... Arguments> tree call_original(Arguments... arguments) {
    exchange();
    tree result = original(arguments...);
    exchange();
    return result;
  }

private:
  Function *original = nullptr;
  /* An x86-64 jump, or the bytes that it has displaced. */
  struct {
    unsigned char through_next_word[6] = {0xff, 0x25};
    unsigned char to[sizeof(void *)] = {};
  } spare;

  bool exchange() {
    char *code = reinterpret_cast<char *>(original);
    size_t skew = reinterpret_cast<uintptr_t>(code) % getpagesize();
    /* A system that refuses must do so now, while the page can still run. */
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec)
    if (mprotect(code - skew, skew + sizeof spare,
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
      return false;
    std::swap_ranges(code, code + sizeof spare,
                     reinterpret_cast<char *>(&spare));
    return mprotect(code - skew, skew + sizeof spare, PROT_READ | PROT_EXEC) ==
           0;
  }
};

#endif
