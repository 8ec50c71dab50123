/* Waiting for another thread without a barrier. */
#ifndef HEDDLE_RUNTIME_SPIN_H
#define HEDDLE_RUNTIME_SPIN_H

#include "runtime/team/self.h"

/* Starts as zeros. */
struct spin {
  uint32_t turns;
  uint64_t since;
};

void heddle_spin_check(uint64_t since);

/* One turn of a spin. It ends the program if the wait outlasts the limit. */
INLINE void spin_once(struct spin *spin) {
  enum { TURNS_BETWEEN_CHECKS = 4096 };
  heddle_port_pause();
  if (++spin->turns % TURNS_BETWEEN_CHECKS != 0)
    return;
  if (!spin->since)
    spin->since = heddle_port_nanoseconds();
  heddle_spin_check(spin->since);
}

/* The link step narrows every order but sequential consistency to the device.
 */
INLINE void fence(void) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }

#define PEEK(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define ACQUIRE(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define POKE(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define ADD(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)

/* A lock is a word that is zero when free. Lanes of one warp may contend. */
void heddle_lock(uint32_t *lock);
void heddle_unlock(uint32_t *lock);

#endif
