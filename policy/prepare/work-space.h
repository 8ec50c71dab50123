/* Arrays that the iterations of a do concurrent share, and must not. */
#ifndef HEDDLE_POLICY_WORK_SPACE_H
#define HEDDLE_POLICY_WORK_SPACE_H

#include "policy/analyse/scope.h"

/* Ends the link with an error if it finds one. */
void check_work_space(LLVMValueRef region);

#endif
