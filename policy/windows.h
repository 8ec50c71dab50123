/* Small arrays in shared memory: tables that lanes index each in their own way,
   and tallies of atomic updates. */
#ifndef HEDDLE_POLICY_WINDOWS_H
#define HEDDLE_POLICY_WINDOWS_H

#include "policy/inputs.h"
#include "policy/menu.h"
#include "policy/window-needs.h"

struct window {
  struct window_needs needs;
  LLVMValueRef constant;
  LLVMAtomicRMWBinOp merge; /* of a tally */
  struct list accesses;     /* instructions that may use the window */
};

/* find-windows.c: at most HEDDLE_WINDOWS, for which all holds that the link
   step can check. */
struct list find_windows(struct scope *root, const struct menu *menu);
void explain_windows(LLVMValueRef region, const struct list *windows);

/* apply-windows.c */

/* While this is on, copies of the accesses can be recognised. */
void mark_accesses(const struct list *windows, bool on);

/* KERNEL must be the latest, and made from marked accesses. OLDER is the last
   function that the module had before. */
void apply_windows(const struct list *windows, const struct inputs *inputs,
                   LLVMValueRef kernel, LLVMValueRef older);

#endif
