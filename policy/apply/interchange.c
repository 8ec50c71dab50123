/* Neighbouring lanes take neighbouring iterations of a collapsed loop's last
   dimension. Where memory runs along another, the two change places. The last
   iteration stays the last, so lastprivate is not affected. */
#include "policy/apply/variant.h"
#include "policy/ir/report.h"
#include "policy/sequential/plain.h"

/* What an access costs a warp whose lanes lie along some dimension. */
enum cost { COALESCED, UNKNOWN, SCATTERED };

static enum cost cost_along(struct located address,
                            const struct marked_loop *loop,
                            unsigned dimension) {
  struct stride stride = stride_of(address, loop, dimension);
  return coalesces(stride)                 ? COALESCED
         : stride.kind == STRIDE_IRREGULAR ? UNKNOWN
                                           : SCATTERED;
}

/* How many accesses would coalesce if DIMENSION were last; 0 if any could
   lose by it. */
static unsigned gain_of(struct scope *scope, const struct marked_loop *loop,
                        unsigned dimension) {
  unsigned gain = 0;
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, access, instructions) {
    if (LLVMIsACallInst(access) && may_read(access) &&
        !is_index(loop, access) && !is_lifetime_marker(access))
      return 0;
    struct located address = {scope, address_of(access)};
    if (!address.value || is_local(address.value))
      continue;
    enum cost now = cost_along(address, loop, loop->depth - 1);
    enum cost then = cost_along(address, loop, dimension);
    if (then > now)
      return 0;
    gain += now == SCATTERED && then == COALESCED;
  }
  return gain;
}

static void make_last(struct marked_loop *loop, unsigned dimension) {
  unsigned last = loop->depth - 1;
  struct list users = users_of(loop->declare);
  FOR_EACH (LLVMValueRef, user, users) {
    if (!is_index(loop, user) && !is_call_to(user, "heddle_loop_count"))
      continue;
    uint64_t old = constant_operand(user, 1);
    if (old == dimension || old == last)
      LLVMSetOperand(user, 1, int32(old == last ? dimension : last));
  }
  LLVMValueRef count = loop->counts[dimension];
  loop->counts[dimension] = loop->counts[last];
  loop->counts[last] = count;
}

static bool interchange(struct scope *scope, struct marked_loop *loop,
                        bool remarks) {
  if (!(loop->levels & HEDDLE_THREADS) || loop->safelen || keeps_chunks(loop))
    return false;
  unsigned best = 0, best_gain = 0;
  for (unsigned dimension = 0; dimension + 1 < loop->depth; dimension++) {
    unsigned gain = gain_of(scope, loop, dimension);
    if (gain >= best_gain) {
      best = dimension;
      best_gain = gain;
    }
  }
  if (!best_gain)
    return false;
  make_last(loop, best);
  if (remarks)
    report(loop->declare, "optimized",
           "lanes run along collapsed loop %u of %u, so that its accesses "
           "coalesce",
           best + 1, loop->depth);
  return true;
}

bool interchange_loops(struct scope *root, const struct nest *nest,
                       bool remarks) {
  if (nest->sees_threads || nest->sees_teams || nest->may_be_in_order ||
      nest->sets_icvs || nest->hides_state)
    return false;
  bool changed = false;
  /* A region inside another has one thread, which may rely on order. */
  FOR_EACH (struct scope *, body, root->children)
    FOR_EACH (struct marked_loop *, loop, body->loops)
      changed |= interchange(body, loop, remarks);
  return changed;
}
