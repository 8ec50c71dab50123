/* On the emulator, maths comes from the host's libm. The link step drops the
   prefix. */
#define PROVIDED(name) heddle_host_##name
#include "runtime/port/math-provider.h"
