/* Which local variables a team's threads share. apply/locals.c moves those off
   the stack. */
#ifndef HEDDLE_ANALYSE_SHARING_H
#define HEDDLE_ANALYSE_SHARING_H

#include "plan.h"
#include "policy/ir/ir.h"

/* Whether threads need one copy of LOCAL between them, under SCHEME; or, if a
   team is one thread, whether LOCAL is too large for its stack. */
bool must_share(LLVMValueRef local, enum heddle_scheme scheme);

#endif
