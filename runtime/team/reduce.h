/* Merging a reduction's result into the program's variable. */
#ifndef HEDDLE_RUNTIME_REDUCE_H
#define HEDDLE_RUNTIME_REDUCE_H

#include "runtime/team/self.h"

/* By the caller alone, element by element. */
void heddle_merge_elements(char *shared, char *own, uint64_t size,
                           uint64_t count, heddle_combiner *combine);

#endif
