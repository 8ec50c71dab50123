/* The shared libraries whose device code the output of a link can use. */
#ifndef HEDDLE_DRIVER_DEPENDENCIES_H
#define HEDDLE_DRIVER_DEPENDENCIES_H

#include "driver/files.h"
#include "driver/words.h"
#include "include/libraries.h"

struct library {
  const char *name; /* as the dynamic loader knows it */
  const char *path;
  const char *argument; /* the linker's argument that names it, or null */
  struct bytes file, units;
  struct heddle_library_header header; /* zeros if it has no image */
  bool is_dropped;                     /* by --as-needed */
  bool is_needed;                      /* by the output's image */
};

struct dependencies {
  struct bytes draft;
  bool is_library;
  struct list all;       /* in the order that the dynamic loader searches */
  struct list libraries; /* those of them that have neutral IR */
  struct link_outcome outcome;
};

/* DRAFT is what the linker made of its ARGUMENTS. */
struct dependencies find_dependencies(struct bytes draft, struct list arguments,
                                      bool is_library);

/* Whether some can work together only in one image. */
bool must_join_libraries(const struct dependencies *dependencies);

/* Before heddle-lower runs in SCRATCH, and after. */
void write_dependencies(const struct dependencies *dependencies,
                        const char *scratch);
void read_outcome(struct dependencies *dependencies, const char *scratch);

#endif
