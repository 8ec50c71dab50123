/* What the port leaves to device code on the emulator, whose lanes never run as
   one. */
#include "port.h"

void heddle_port_rejoin_block(void) { heddle_port_block_barrier(); }
void heddle_port_rejoin_warp(void) { heddle_port_warp_barrier(~0U); }
