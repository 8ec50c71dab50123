/* What the port leaves to device code on the emulator, whose lanes never run as
   one. */
#include "port.h"

void heddle_port_rejoin(void) {}
