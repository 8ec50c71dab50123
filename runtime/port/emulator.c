/* What the port leaves to device code on the emulator, whose lanes never run as
   one. */
#include "port.h"

void heddle_port_rejoin(void) {}
uint64_t heddle_port_hidden_zero(void) { return 0; }
