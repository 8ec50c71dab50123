/* num_teams, thread_limit and num_threads, and how far a nest's results depend
   on them. */
#include "policy/analyse/analyse.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/uses.h"

static bool is_one(LLVMValueRef value) {
  LLVMBool loses_bits;
  return LLVMIsAConstantInt(value)
             ? LLVMConstIntGetZExtValue(value) == 1
             : LLVMIsAConstantFP(value) &&
                   LLVMConstRealGetDouble(value, &loses_bits) == 1;
}

/* Asks whether a reduction's values are its operator's identity, but for what
   iterations add. */
struct tracing {
  const struct scope *scope;
  bool starts_at_one;
  struct map seen;
};

static bool comes_from_loops(struct tracing *tracing, LLVMValueRef value);

static bool overlap(const struct use *one, const struct use *other) {
  return !one || !one->placed || !other->placed ||
         (one->offset < other->offset + (int64_t)other->size &&
          other->offset < one->offset + (int64_t)one->size);
}

/* Of all that is written to LOCAL, or to the part of it that LOAD reads. */
static bool is_filled_by_loops(struct tracing *tracing, LLVMValueRef local,
                               LLVMValueRef load) {
  struct list uses = uses_through(local);
  const struct use *read = NULL;
  FOR_EACH (struct use *, use, uses)
    if (use->instruction == load)
      read = use;
  FOR_EACH (struct use *, use, uses) {
    LLVMValueRef write = use->instruction;
    if (!(use->kinds & WRITES) || !overlap(read, use) ||
        in_worksharing_loop(tracing->scope, write))
      continue;
    LLVMValueRef value = LLVMIsAStoreInst(write)    ? LLVMGetOperand(write, 0)
                         : LLVMIsAMemSetInst(write) ? LLVMGetOperand(write, 1)
                                                    : write;
    if (!comes_from_loops(tracing, value))
      return false;
  }
  return !load || !(kinds_of(&uses) & ESCAPES);
}

static bool comes_from_loops(struct tracing *tracing, LLVMValueRef value) {
  if (LLVMIsAConstant(value))
    return tracing->starts_at_one ? is_one(value) : is_zero(value);
  if (!LLVMIsAInstruction(value))
    return false;
  if (in_worksharing_loop(tracing->scope, value) ||
      !map_add(&tracing->seen, value))
    return true;
  /* A team's value passes through the memory that its threads reduce into. */
  if (LLVMIsALoadInst(value) && !tracing->scope->fork &&
      is_local(address_of(value)))
    return is_filled_by_loops(tracing, underlying_object(address_of(value)),
                              value);
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value);
       i++)
    if (!comes_from_loops(tracing, LLVMGetIncomingValue(value, i)))
      return false;
  return LLVMIsAPHINode(value);
}

/* Whether a thread or team with no iterations can change the result. */
static bool counts_members(const struct scope *scope, LLVMValueRef reduce) {
  enum heddle_operator operation = constant_operand(reduce, REDUCE_OPERATOR);
  if (operation == HEDDLE_MIN || operation == HEDDLE_MAX ||
      operation == HEDDLE_BIT_AND || operation == HEDDLE_BIT_OR ||
      operation == HEDDLE_AND || operation == HEDDLE_OR)
    return false;
  struct tracing tracing = {.scope = scope,
                            .starts_at_one = operation == HEDDLE_MULTIPLY ||
                                             operation == HEDDLE_EQUIVALENT};
  return !is_filled_by_loops(&tracing, LLVMGetOperand(reduce, REDUCE_OWN),
                             NULL);
}

/* Whether a region's result can depend on how many threads run it. */
static bool depends_on_threads(const struct scope *scope) {
  struct list instructions = instructions_of(scope->function);
  FOR_EACH (LLVMValueRef, instruction, instructions) {
    if (in_worksharing_loop(scope, instruction) ||
        is_call_to(instruction, "GOMP_barrier"))
      continue;
    if (!is_call_to(instruction, "heddle_reduce")) {
      if (effect_of(instruction) == CHANGES)
        return true;
    } else if (counts_members(scope, instruction)) {
      return true;
    }
  }
  FOR_EACH (struct marked_loop *, loop, scope->loops)
    if (constant_operand(loop->declare, LOOP_SCHEDULE) != HEDDLE_SCHEDULE_ANY &&
        !is_zero(LLVMGetOperand(scope->fork, 0)))
      return true;
  return false;
}

static bool has_worksharing(const struct scope *scope) {
  FOR_EACH (struct marked_loop *, loop, scope->loops)
    if (loop->levels & HEDDLE_THREADS)
      return true;
  return false;
}

static bool may_be_one(struct amount amount) {
  return amount.origin != AT_LINK || amount.value == 1;
}

static bool is_absent(struct amount amount) {
  return amount.origin == AT_LINK && amount.value == 0;
}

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
  nest->has_one_crew = regions_ask_alike(root);
  FOR_EACH (LLVMValueRef, begin, teams) {
    nest->has_teams = true;
    struct located count = {root, LLVMGetOperand(begin, TEAMS_MOST)};
    struct located most = {root, LLVMGetOperand(begin, TEAMS_THREAD_LIMIT)};
    nest->num_teams = amount_of(count);
    nest->has_num_teams = !is_zero(count.value);
    nest->has_exact_teams = nest->has_num_teams && is_exact(count);
    nest->has_one_crew &= is_exact(most);
    limit = amount_of(most);
  }
  nest->may_be_in_order = may_be_one(limit);
  FOR_EACH (struct scope *, child, root->children) {
    struct amount wanted =
        amount_of((struct located){root, LLVMGetOperand(child->fork, 0)});
    nest->may_be_in_order |= may_be_one(wanted);
    nest->has_free_region |= is_absent(wanted);
    if (wanted.origin > nest->num_threads.origin ||
        (wanted.origin == nest->num_threads.origin &&
         wanted.value > nest->num_threads.value))
      nest->num_threads = wanted;
    bool is_limited = !is_absent(wanted) || !is_absent(limit);
    nest->sees_threads |=
        !has_worksharing(child) || (is_limited && depends_on_threads(child));
  }
  nest->thread_limit = limit;
}

/* Whether the nest is one loop's iterations and nothing else, so that no
   result shows how many teams and threads dealt them out. */
static bool is_bare_loop(const struct nest *nest, const struct scope *root) {
  if (!nest->has_teams || !nest->is_combined || nest->region_count != 1 ||
      nest->sees_teams || nest->sees_threads || nest->hides_state ||
      nest->team_local_bytes || nest->sequential_effects)
    return false;
  struct list reductions = calls_to("heddle_reduce", root->function);
  FOR_EACH (LLVMValueRef, reduce, reductions)
    if (counts_members(root, reduce))
      return false;
  const struct scope *body = root->children.items[0];
  const struct marked_loop *loop = only_worksharing_loop(body);
  return !depends_on_threads(body) && !keeps_chunks(loop) &&
         !constant_operand(loop->declare, LOOP_TEAM_SCHEDULE);
}

static bool is_constant_one(struct amount amount) {
  return amount.origin == AT_LINK && amount.value == 1;
}

void relax_clauses(struct nest *nest, const struct scope *root) {
  if (!is_bare_loop(nest, root))
    return;
  /* One thread a team gives no order while there are several teams. */
  nest->may_be_in_order &= may_be_one(nest->num_teams) ||
                           is_constant_one(nest->thread_limit) ||
                           is_constant_one(nest->num_threads);
  nest->drops_num_teams = nest->has_exact_teams;
  if (nest->drops_num_teams)
    nest->has_num_teams = nest->has_exact_teams = false;
}
