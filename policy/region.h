/* The passes that take one region from prepared IR to kernels, in their order.
   The first few are for the region, and those with a VERSION for each of those.
 */
#ifndef HEDDLE_POLICY_REGION_H
#define HEDDLE_POLICY_REGION_H

#include "policy/host/program.h"

struct region *new_region(LLVMValueRef function, const struct options *options);

/* Counts each file's apart, so that no kernel's name depends on other files. */
void number_regions(const struct list *regions);

typedef void region_pass(struct region *region);
typedef void version_pass(struct region *region, struct planned *version);

region_pass privatise_scalars, refuse_work_space, read_traits,
    choose_recursions, choose_selects;
region_pass start_version, fuse_region, delinearise_region, collapse_region,
    add_version;
version_pass part_version, drop_simd, unroll_version;
region_pass keep_or_drop_version;
version_pass analyse_version, interchange_version, linearise_version,
    study_version, turn_columns, contract_version, bin_version;
version_pass decide_version, choose_windows, choose_divisors;
region_pass take_region_inputs;
version_pass apply_plans;

#endif
