/* Puts a function of ours in front of one of GCC's that has no hook, by writing
   a jump over its first bytes. The compiler has one thread, so the original is
   called by putting those bytes back for the length of that call. */
#ifndef HEDDLE_DETOUR_H
#define HEDDLE_DETOUR_H

#include "plugin/gcc.h"

class detour {
public:
  /* Returns null, or else why it cannot be done; GCC is then unchanged. */
  template <typename Function>
  const char *install(Function *gccs, Function *ours) {
    return patch(reinterpret_cast<char *>(gccs),
                 reinterpret_cast<char *>(ours));
  }

  template <typename Function, typename... Arguments>
  tree call_original(Function *gccs, Arguments... arguments) {
    gcc_assert(reinterpret_cast<char *>(gccs) == code);
    exchange();
    tree result = gccs(arguments...);
    exchange();
    return result;
  }

private:
  const char *patch(char *gccs, const char *ours);
  void exchange();

  char *code = nullptr;
  /* The jump, or the bytes that it has displaced. */
  struct {
    unsigned char through_next_word[6] = {0xff, 0x25};
    unsigned char to[sizeof(void *)] = {};
  } spare;
};

#endif
