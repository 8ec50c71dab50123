// 'init', 'set' and 'shutdown', also in a template.
// ENV: HEDDLE_EMULATOR_DEVICES=2
// FLAGS: -Wall -Wextra -Werror
// LEVELS: -O2
#include "parts/settings.h"

template <typename Queues> static void use_last(const Queues &queues) {
#pragma acc set default_async(queues.last())
}

int main() {
  check_settings();
  struct five {
    int last() const { return 5; }
  };
  use_last(five());
  CHECK_EQ(acc_get_default_async(), 5);
}
