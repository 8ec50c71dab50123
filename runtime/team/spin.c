#include "runtime/team/spin.h"
#include "runtime/stop.h"

void heddle_spin_check(uint64_t since) {
  uint64_t limit = heddle_device.spin_seconds * (uint64_t)1000000000;
  if (limit && heddle_port_nanoseconds() - since > limit)
    heddle_fail("a thread has waited too long for another, which suggests a "
                "deadlock; HEDDLE_SPIN_SECONDS sets the limit");
}

/* For the threads whose leader is in a function that never returns. */
_Noreturn void heddle_await_stop(void) {
  struct spin spin = {0};
  for (;;)
    spin_once(&spin);
}

void heddle_lock(uint32_t *lock) {
  struct spin spin = {0};
  while (PEEK(lock) || __atomic_exchange_n(lock, 1, __ATOMIC_RELAXED))
    spin_once(&spin);
  fence();
}

void heddle_unlock(uint32_t *lock) {
  fence();
  POKE(lock, 0);
}
