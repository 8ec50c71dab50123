/* For a program that runs the function that its argument names. */
#ifndef HEDDLE_TESTSUITE_MISTAKES_H
#define HEDDLE_TESTSUITE_MISTAKES_H

#include <string.h>

struct mistake {
  const char *name;
  void (*make)(void);
};

#define MISTAKE(name) {#name, name}

/* The list ends in zeros. */
static int make_mistake(const struct mistake *list, const char *name) {
  while (list->name && strcmp(list->name, name) != 0)
    list++;
  if (!list->name)
    return 2;
  list->make();
  return 0;
}

#endif
