/* A seeded mutator, for parsers that may end the program with an error. */
#ifndef HEDDLE_TEST_MUTATOR_H
#define HEDDLE_TEST_MUTATOR_H

#include <stddef.h>

/* BYTES has a NUL after it, and no more. */
typedef void parser(char *bytes, size_t size);

struct target {
  const char *name;
  parser *parse;
};

/* For the arguments TARGET SAMPLE TRIALS. Gives the target's parser the sample
   and then mutants of it. It may return, or exit with status 1; otherwise the
   mutant is left in the file "mutant". Returns the status for main. */
int mutate_for(const struct target *targets, char **arguments);

#endif
