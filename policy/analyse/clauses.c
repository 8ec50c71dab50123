/* num_teams, thread_limit and num_threads. */
#include "policy/analyse/analyse.h"

static bool regions_ask_alike(struct scope *root) {
  const struct scope *first = list_at(&root->children, 0);
  FOR_EACH (struct scope *, child, root->children) {
    LLVMValueRef wanted = LLVMGetOperand(child->fork, 0);
    if (wanted != LLVMGetOperand(first->fork, 0) ||
        !is_exact((struct located){root, wanted}))
      return false;
  }
  return true;
}

void read_clauses(struct nest *nest, struct scope *root) {
  struct list teams = calls_to("heddle_teams_begin", root->function);
  struct amount limit = {AT_LINK, 0};
  nest->has_one_width = regions_ask_alike(root);
  FOR_EACH (LLVMValueRef, begin, teams) {
    nest->has_teams = true;
    struct located count = {root, LLVMGetOperand(begin, TEAMS_MOST)};
    struct located most = {root, LLVMGetOperand(begin, TEAMS_THREAD_LIMIT)};
    nest->num_teams = amount_of(count);
    nest->has_num_teams = !is_zero(count.value);
    nest->has_exact_teams = nest->has_num_teams && is_exact(count);
    nest->has_one_width &= is_exact(most);
    limit = amount_of(most);
  }
  FOR_EACH (struct scope *, child, root->children) {
    struct amount wanted =
        amount_of((struct located){root, LLVMGetOperand(child->fork, 0)});
    nest->has_free_region |= is_absent(wanted);
    if (wanted.origin > nest->num_threads.origin ||
        (wanted.origin == nest->num_threads.origin &&
         wanted.value > nest->num_threads.value))
      nest->num_threads = wanted;
  }
  nest->thread_limit = limit;
}
