/* A target construct, as the program hands it to libgomp. */
#ifndef HEDDLE_CONSTRUCT_H
#define HEDDLE_CONSTRUCT_H

#include "image.h"
#include "libgomp-nvptx/memory/maps.h"

enum construct_kind {
  TARGET,
  TARGET_UPDATE,
  TARGET_ENTER_OR_EXIT_DATA,
  TARGET_DATA
};

struct construct {
  enum construct_kind kind;
  int device;
  struct maps maps;
  unsigned flags;
  bool may_run_ahead;
  const void *call; /* in the program, for the profile */
  /* Only a TARGET has these. */
  void (*region)(void *);
  const struct heddle_region *described; /* null until it is looked up */
  void **arguments;
  const char *names; /* as HEDDLE_NAMES_FOLLOW_KINDS describes, or null */
};

void pass_to_libgomp(const struct construct *construct, void **depend);

/* A copy that outlives its caller, in one block for free. It has firstprivate
   variables, descriptors, bounds and references of its own. */
struct construct *keep_construct(const struct construct *construct);

/* Whether it maps a descriptor or a reference that lies in the caller's stack.
   The compiler adds those, so the user cannot be asked to keep them alive. */
bool maps_temporaries(const struct maps *maps);

/* Whether it would copy more of the program's data than a few words. */
bool copies_objects(const struct construct *construct);

#endif
