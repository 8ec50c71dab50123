#include "policy/ir/options.h"

#include "support/support.h"

#include <stdlib.h>
#include <string.h>

struct modes modes;

const char *scheme_name(enum heddle_scheme scheme) {
  static const char *const names[HEDDLE_SCHEMES] = {
      [HEDDLE_FLAT] = "flat",           [HEDDLE_SERIAL] = "serial",
      [HEDDLE_IF_MASTER] = "if-master", [HEDDLE_BUSY_WAIT] = "busy-wait",
      [HEDDLE_SPLIT] = "split",         [HEDDLE_DYNAMIC] = "dynamic"};
  return names[scheme];
}

void read_option(struct options *options, const char *flag) {
  const char *scheme = after(flag, "-fheddle-scheme=");
  const char *width = after(flag, "-fheddle-width=");
  const char *coarsen = after(flag, "-fheddle-coarsen=");
  const char *recursion = after(flag, "-fheddle-recursion=");
  const char *select_limit = after(flag, "-fheddle-select-limit=");
  const char *partition = after(flag, "-fheddle-partition=");
  if (scheme) {
    options->forces_scheme = false;
    for (int i = HEDDLE_SERIAL; i < HEDDLE_SCHEMES; i++)
      if (strcmp(scheme, scheme_name(i)) == 0) {
        options->forces_scheme = true;
        options->scheme = i;
      }
  }
  if (width)
    options->width = strtoul(width, NULL, 10);
  if (coarsen)
    options->coarsen = strtoul(coarsen, NULL, 10);
  if (recursion)
    options->recursion = strcmp(recursion, "native") == 0 ? NATIVE_RECURSION
                         : strcmp(recursion, "explicit") == 0
                             ? EXPLICIT_RECURSION
                             : AUTOMATIC_RECURSION;
  if (select_limit)
    options->select_limit = strtoul(select_limit, NULL, 10);
  if (partition)
    options->partition = strcmp(partition, "one") == 0   ? ONE_PART
                         : strcmp(partition, "max") == 0 ? MOST_PARTS
                                                         : BALANCED_PARTS;
  options->remarks |= after(flag, "-fopt-info") != NULL;
  options->jit |= strcmp(flag, "-fheddle-jit") == 0;
  options->lazy |= strcmp(flag, "-fheddle-lazy") == 0;
  options->debug |= strcmp(flag, "-g") == 0;
}
