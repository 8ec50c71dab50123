/* Flags that say, while a program runs, which functions are relays. */
#ifndef HEDDLE_PLUGIN_RELAYS_H
#define HEDDLE_PLUGIN_RELAYS_H

#include "plugin/gcc.h"

/* Whether CALL is of a function in another file, which could be one. */
bool may_call_relay(const gcall *call);

tree flag_of(tree function);
/* For a FUNCTION that is no relay, so that no caller must see it. */
tree private_flag_of(tree function);
gimple *raise_flag(tree flag);

/* Adds a block before PLACE that runs if the FLAG IS_RAISED, or else if
   it is not. Returns the place in that. */
gimple_stmt_iterator if_flag(gimple_stmt_iterator place, tree flag,
                             bool is_raised);

#endif
