#include "policy/normalise/normalise.h"

#include "policy/analyse/analyse.h"
#include "policy/analyse/calls.h"
#include "policy/sequential/sequential.h"

/* Instructions. More kernels of a larger region would take long to build. */
enum { LARGEST_FOR_SMALL_GAINS = 2000 };

/* Keeps TRIAL in place of VERSION, or drops it. */
static bool conclude(struct version *version, const struct version *trial,
                     bool succeeds) {
  delete_version(succeeds ? version : trial);
  if (succeeds) {
    *version = *trial;
    tidy_version(version);
  }
  return succeeds;
}

static bool attempt(struct version *version, const struct observed *observed,
                    bool (*step)(struct version *, const struct observed *)) {
  struct version trial = copy_version(version);
  return conclude(version, &trial, step(&trial, observed));
}

struct loop_step {
  bool (*may_apply)(struct scope *, const struct marked_loop *);
  bool (*apply)(struct version *, struct scope *, struct marked_loop *,
                const struct observed *);
};

/* The worksharing loop of that NUMBER, or null. */
static struct marked_loop *find_loop(const struct version *version,
                                     unsigned number, struct scope **found) {
  struct scope *root = read_scopes(version->function);
  FOR_EACH (struct scope *, scope, root->children)
    FOR_EACH (struct marked_loop *, loop, scope->loops)
      if (loop->levels & HEDDLE_THREADS && !number--) {
        *found = scope;
        return loop;
      }
  return NULL;
}

/* Applies STEP to each loop for as long as it succeeds. */
static bool attempt_on_loops(struct version *version,
                             const struct observed *observed,
                             struct loop_step step) {
  bool has_changed = false;
  struct scope *scope;
  struct marked_loop *loop;
  for (unsigned number = 0; (loop = find_loop(version, number, &scope));) {
    bool succeeds =
        may_reshape(scope, loop, observed) && step.may_apply(scope, loop);
    if (succeeds) {
      struct version trial = copy_version(version);
      loop = find_loop(&trial, number, &scope);
      succeeds =
          conclude(version, &trial, step.apply(&trial, scope, loop, observed));
    }
    has_changed |= succeeds;
    number += !succeeds;
  }
  return has_changed;
}

/* A forced scheme or width is for the loops as they were written. */
static bool is_free(const struct observed *observed,
                    const struct options *options) {
  return !options->width && !observed->order && !observed->batches;
}

void try_to_fuse_levels(struct version *version,
                        const struct observed *observed,
                        const struct options *options) {
  if (is_free(observed, options) && !options->forces_scheme &&
      may_fuse_levels(read_scopes(version->function), observed) &&
      attempt(version, observed, fuse_levels))
    version->has_gained = true;
}

void try_to_delinearise(struct version *version,
                        const struct observed *observed,
                        const struct options *options) {
  if (is_free(observed, options) &&
      attempt_on_loops(version, observed,
                       (struct loop_step){has_linear_index, delinearise}))
    version->has_gained = true;
}

void try_to_collapse(struct version *version, const struct observed *observed,
                     const struct options *options) {
  if (is_free(observed, options) &&
      attempt_on_loops(version, observed,
                       (struct loop_step){has_inner_loop, collapse_loops}))
    version->has_gained = true;
}

void try_to_part_levels(struct version *version,
                        const struct options *options) {
  struct scope *root = read_scopes(version->function);
  const struct scope *body = list_at(&root->children, 0);
  if (options->width || options->forces_scheme || !body ||
      body->loops.count < 2)
    return;
  const struct nest *nest = analyse(root);
  if (may_part_levels(root, nest))
    attempt(version, &nest->observed, part_levels);
}

struct version specialise_version(const struct version *general) {
  struct version special = copy_version(general);
  special.is_specialised = true;
  special.has_gained = false;
  special.has_unit_strides = assume_unit_strides(&special);
  return special;
}

/* Whether it may be worth more kernels to know more about the region's arrays.
 */
static bool may_gain_by_facts(const struct nest *nest, struct scope *root) {
  size_t size = 0;
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes)
    size += scope->fork ? instructions_of(scope->function).count : 0;
  return size && size <= LARGEST_FOR_SMALL_GAINS && !nest->hides_state;
}

/* A flat loop gains wherever a load waits, since a thread takes several
   iterations. Other loops gain only if it waits in every trip of a plain one.
 */
static bool gains_by_being_apart(const struct nest *nest, struct scope *root) {
  struct scope *first = root->children.items[0];
  bool is_alone = nest->region_count == 1 && !first->children.count;
  struct list blocks = {0};
  if (is_alone && nest->observed.threads) {
    /* What one thread does, as the program deals out the work itself. */
    blocks = blocks_of(first->function);
  } else if (is_alone && is_flat_loop(first, nest)) {
    blocks = only_worksharing_loop(first)->body;
  } else {
    FOR_EACH (struct scope *, body, root->children)
      FOR_EACH (struct marked_loop *, loop, body->loops)
        FOR_EACH (LLVMBasicBlockRef, block, loop->body)
          if (on_cycle(block, loop->header))
            list_add(&blocks, block);
  }
  return has_waiting_load(root, &blocks);
}

bool is_worth_its_kernels(struct version *special) {
  struct scope *root = read_scopes(special->function);
  const struct nest *nest = analyse(root);
  bool may_gain = may_gain_by_facts(nest, root);
  bool gains_apart = may_gain && gains_by_being_apart(nest, root) &&
                     assume_arrays_apart(special);
  return special->has_gained || gains_apart ||
         (may_gain && special->has_unit_strides);
}
