/* Reading the linker's arguments. */
#ifndef HEDDLE_DRIVER_ARGUMENTS_H
#define HEDDLE_DRIVER_ARGUMENTS_H

#include "driver/words.h"

/* Those of an option such as "-rpath". The linker takes one dash or two, and
   the value after '=' or as the next argument. */
struct list option_values(struct list arguments, const char *option);

/* Where the linker looks for what -l names. */
struct list library_folders(struct list arguments);

struct input {
  const char *argument; /* a file's name, or -lNAME */
  bool is_static;       /* -Bstatic holds there */
  const char *library;  /* the shared one that the linker takes, or null */
};

/* It may also list the values of options, but none that names a library. */
struct list inputs_among(struct list arguments);

#endif
