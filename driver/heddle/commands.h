/* The commands of "heddle" that have a file of their own. Each takes the
   arguments after its name, and returns the exit status. */
#ifndef HEDDLE_DRIVER_COMMANDS_H
#define HEDDLE_DRIVER_COMMANDS_H

#include "driver/words.h"

int add_gcc(struct list arguments);
int doctor(struct list arguments);
int profile(struct list arguments);
int tune(struct list arguments);

#endif
