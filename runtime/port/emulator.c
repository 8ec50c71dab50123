/* What the port leaves to device code on the emulator, whose lanes never run as
   one. */
#include "port.h"

uint32_t heddle_port_scattered_any(uint32_t *word, uint32_t threads,
                                   uint32_t predicate) {
  (void)word, (void)threads;
  return heddle_port_block_any(predicate);
}

void heddle_port_rejoin_block(void) { heddle_port_block_barrier(); }
void heddle_port_rejoin_warp(void) { heddle_port_warp_barrier(~0U); }
