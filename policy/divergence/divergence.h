/* Keeps the lanes of a warp together; see docs/internals/divergence.md. */
#ifndef HEDDLE_POLICY_DIVERGENCE_DIVERGENCE_H
#define HEDDLE_POLICY_DIVERGENCE_DIVERGENCE_H

#include "policy/ir/options.h"
#include "policy/kernel/variant.h"

/* Before a region is analysed. */

/* Chooses a form for each recursive function that REGION is the first to
   reach. */
void choose_recursion(LLVMValueRef region, const struct options *options);

/* Lets a lane whose recursion has ended start its next iteration while the
   others go on, where that pays. */
enum heddle_refill plan_refills(struct scope *root,
                                const struct options *options);

/* Turns branches of up to LIMIT instructions into selects, in all that REGION
   can reach. */
void make_selects(LLVMValueRef region, unsigned limit);

/* While a plan is applied. */

/* Whether LOOP's iterations should go to whichever thread is ready. */
bool can_claim(const struct variant *variant, const struct marked_loop *loop);

/* Lets KERNEL's explicit stacks use shared memory, if PLAN leaves enough. */
void allow_rings(LLVMValueRef kernel, const struct heddle_plan *plan);

/* Before the runtime is added, whose own atomics have no rivals in a warp. */
void mark_mergeable_atomics(void);

/* On optimised IR. No pass that threads jumps may follow. */

/* Gives the chosen functions their explicit stacks. */
void flatten_recursion(void);

/* Makes one update of those that a warp has for one address. For NVPTX. */
void merge_atomics(LLVMValueRef function);

/* Makes a compare-and-swap loop for a minimum or a maximum write only if it
   has a better value. */
void spare_idle_exchanges(LLVMValueRef function);

/* Turns each switch that only picks values into a table. */
void tabulate_switches(void);

#endif
