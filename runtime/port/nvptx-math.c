/* On a GPU, maths comes from NVIDIA's libdevice. */
#define PROVIDED(name) __nv_##name
#include "runtime/port/math-provider.h"
