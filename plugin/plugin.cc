/* The plugin's entry point. */
#include "plugin/gcc.h"

int plugin_is_GPL_compatible;
