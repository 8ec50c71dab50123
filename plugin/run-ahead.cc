/* A target construct waits for the device, which takes longer than a small
   kernel does. Where the next construct follows with only calculation between,
   no program can tell whether the first has ended, so this late pass lets the
   host run ahead. It catches up before any call that we cannot see through,
   such as one that reads the clock, and before any volatile or atomic access.

   A function that has constructs is a relay. It does the same on its way in and
   out, if its caller passes the word. So is one that calls a relay, and
   relays.cc finds those of other files. */
#include "plugin/relays.h"
#include "plugin/twin.h"

#include "image.h"

enum role { OBSERVES, CALCULATES, OFFLOADS, MAY_OFFLOAD };

/* What callers, which GCC compiles later, may assume. */
struct summary {
  role as_callee;
  bool uses_pointers;
};

static std::map<unsigned, summary> summaries; /* by DECL_UID */

static const summary *summary_of(const gimple *statement) {
  tree callee =
      is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  auto found = callee ? summaries.find(DECL_UID(callee)) : summaries.end();
  return found == summaries.end() ? NULL : &found->second;
}

static bool is_construct(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return (callee && DECL_NAME(callee) &&
          id_equal(DECL_NAME(callee), LAUNCHER)) ||
         calls_builtin(call, BUILT_IN_GOMP_TARGET_UPDATE) ||
         calls_builtin(call, BUILT_IN_GOMP_TARGET_ENTER_EXIT_DATA) ||
         calls_builtin(call, BUILT_IN_GOMP_TARGET_DATA) ||
         calls_builtin(call, BUILT_IN_GOMP_TARGET_END_DATA);
}

/* Those that may set errno are neither const nor pure. */
static bool is_maths(const gcall *call) {
  tree result = gimple_call_return_type(call);
  return gimple_call_builtin_p(call, BUILT_IN_NORMAL) &&
         SCALAR_FLOAT_TYPE_P(result) &&
         associated_internal_fn(gimple_call_fndecl(call)) != IFN_LAST;
}

static bool is_plain_builtin(const gcall *call) {
  for (built_in_function plain :
       {BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMSET, BUILT_IN_ALLOCA,
        BUILT_IN_ALLOCA_WITH_ALIGN, BUILT_IN_STACK_SAVE, BUILT_IN_STACK_RESTORE,
        BUILT_IN_UNREACHABLE})
    if (calls_builtin(call, plain))
      return true;
  return false;
}

static role role_of_call(const gcall *call) {
  if (has_launches() && is_construct(call))
    return OFFLOADS;
  if (const summary *callee = summary_of(call))
    return callee->as_callee;
  int flags = gimple_call_flags(call);
  bool is_plain = (flags & (ECF_CONST | ECF_PURE) && flags & ECF_NOTHROW) ||
                  is_maths(call) || is_plain_builtin(call);
  return is_plain ? CALCULATES : may_call_relay(call) ? MAY_OFFLOAD : OBSERVES;
}

static role role_of(gimple *statement) {
  if (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement))
    return OBSERVES;
  if (gcall *call = dyn_cast<gcall *>(statement))
    return role_of_call(call);
  return is_a<gasm *>(statement) || is_a<gresx *>(statement) ? OBSERVES
                                                             : CALCULATES;
}

/* Managed or pinned memory, which a kernel could be using, is taken never to be
   a declared variable. cudaHostRegister can pin one, but OpenMP gives a region
   no access to it, short of unified_shared_memory, under which the run-time
   library lets nothing run ahead. Nor may a kernel reach a Fortran argument by
   another way. */
static bool may_be_shared(gimple *, tree object, tree, void *) {
  if (TREE_CODE(object) != MEM_REF && TREE_CODE(object) != TARGET_MEM_REF)
    return false;
  tree pointer = TREE_OPERAND(object, 0);
  bool is_argument = TREE_CODE(pointer) == SSA_NAME &&
                     SSA_NAME_IS_DEFAULT_DEF(pointer) &&
                     TYPE_RESTRICT(TREE_TYPE(pointer)) && lang_GNU_Fortran();
  return TREE_CODE(pointer) != ADDR_EXPR && !is_argument;
}

static bool uses_pointers(gimple *statement) {
  if (gimple_clobber_p(statement) || role_of(statement) != CALCULATES)
    return false;
  if (const summary *callee = summary_of(statement))
    if (callee->uses_pointers)
      return true;
  if (gcall *call = dyn_cast<gcall *>(statement))
    if (gimple_vuse(call) && !summary_of(call) && !is_maths(call))
      return true;
  return walk_stmt_load_store_ops(statement, NULL, may_be_shared,
                                  may_be_shared);
}

/* A property of the paths between statements: whether one of them comes to a
   statement that is wanted before it comes to any that ends the search. */
class search {
public:
  using test = bool (*)(gimple *);

  search(test is_wanted, bool wants_return)
      : is_wanted(is_wanted), at_start(last_basic_block_for_fn(cfun)) {
    at_start[EXIT_BLOCK] = wants_return;
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      basic_block block;
      FOR_EACH_BB_REVERSE_FN(block, cfun)
      if (!at_start[block->index] && finds_from(gsi_start_bb(block)))
        at_start[block->index] = has_changed = true;
    }
  }

  bool finds_from(gimple_stmt_iterator place) const {
    for (; !gsi_end_p(place); gsi_next(&place)) {
      if (is_wanted(gsi_stmt(place)))
        return true;
      if (role_of(gsi_stmt(place)) != CALCULATES)
        return false;
    }
    for (edge way : gsi_bb(place)->succs)
      if (finds_in(way->dest))
        return true;
    return false;
  }

  bool finds_in(basic_block block) const { return at_start[block->index]; }

private:
  test is_wanted;
  std::vector<bool> at_start;
};

static bool offloads(gimple *statement) {
  return role_of(statement) >= OFFLOADS;
}

static bool surely_offloads(gimple *statement) {
  return role_of(statement) == OFFLOADS;
}

static bool observes(gimple *statement) {
  return role_of(statement) == OBSERVES || role_of(statement) == MAY_OFFLOAD;
}

static gcall *runtime_call(const char *name, tree result, tree argument) {
  tree type = build_function_type_list(
      result, argument ? TREE_TYPE(argument) : NULL_TREE, NULL_TREE);
  tree function = declare_function(name, type);
  tag(function, "leaf");
  if (!has_launches()) {
    DECL_WEAK(function) = true;
    tag(function, "weak");
  }
  return gimple_build_call(function, argument ? 1 : 0, argument);
}

static gcall *catch_up(tree excuse = integer_zero_node) {
  return runtime_call("heddle_catch_up", void_type_node, excuse);
}

static gcall *guard_memory() {
  return runtime_call("heddle_guard_memory", void_type_node, NULL_TREE);
}

/* The linker may pick another copy of an inline function, which is no relay and
   never takes the word. No other function must. */
static tree token_of(tree function) {
  const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
  uint64_t hash =
      (uint64_t)htab_hash_string(name) << 32 | crc32_string(0, name);
  return build_int_cstu(uint64_type_node, hash);
}

/* Whether only the function's return follows. */
static bool is_last(gimple *call) {
  basic_block block = gimple_bb(call);
  gimple_stmt_iterator next = gsi_for_stmt(call);
  for (gsi_next(&next);; next = gsi_start_bb(block = single_succ(block))) {
    for (; !gsi_end_p(next); gsi_next(&next))
      if (gimple *each = gsi_stmt(next); !is_gimple_debug(each) &&
                                         !is_a<glabel *>(each) &&
                                         !gimple_clobber_p(each))
        return is_a<greturn *>(each);
    if (!single_succ_p(block) || single_succ_edge(block)->flags & EDGE_DFS_BACK)
      return false;
  }
}

/* The calls to add, which would mislead the searches if added at once. */
struct additions {
  std::vector<std::pair<gimple *, gcall *>> before;
  std::vector<std::pair<edge, gcall *>> on_edges;
  std::vector<gcall *> permitted; /* to return while the host is ahead */
  std::vector<gcall *> last;      /* likewise, if this function is */
  std::set<gimple *> reached;     /* calls that may find it ahead */
};

/* Follows the paths on which the host may be ahead. */
class planner {
public:
  explicit planner(tree is_permitted)
      : is_permitted(is_permitted), goals(offloads, is_permitted),
        pointers(uses_pointers, false),
        is_reached(last_basic_block_for_fn(cfun)) {}

  additions plan_for(const std::vector<gimple *> &sources) {
    if (is_permitted)
      start_at_entry();
    for (gimple *source : sources)
      start_after(as_a<gcall *>(source));
    while (!pending.empty()) {
      basic_block block = pending.back();
      pending.pop_back();
      follow(gsi_start_bb(block));
    }
    return plan;
  }

private:
  void start_at_entry() {
    edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    if (pointers.finds_in(entry->dest))
      plan.on_edges.push_back({entry, guard_memory()});
    cross(entry);
  }

  void start_after(gcall *call) {
    gimple_stmt_iterator next = gsi_for_stmt(call);
    gsi_next(&next);
    if (!leads_on(next))
      return;
    /* With nothing added after it, it can still be a jump. */
    if (is_permitted && !surely_offloads(call) && is_last(call)) {
      plan.last.push_back(call);
      return;
    }
    plan.permitted.push_back(call);
    if (pointers.finds_from(next))
      add_at(next, guard_memory());
    follow(next);
  }

  /* A call that can throw ends its block. No relay is ahead when it throws. */
  bool leads_on(gimple_stmt_iterator next) const {
    edge onward = find_fallthru_edge(gsi_bb(next)->succs);
    if (!gsi_end_p(next))
      return goals.finds_from(next);
    return onward && goals.finds_in(onward->dest);
  }

  void add_at(gimple_stmt_iterator next, gcall *call) {
    if (gsi_end_p(next))
      plan.on_edges.push_back({find_fallthru_edge(gsi_bb(next)->succs), call});
    else
      plan.before.push_back({gsi_stmt(next), call});
  }

  void cross(edge way) {
    if (!goals.finds_in(way->dest))
      plan.on_edges.push_back({way, catch_up()});
    else if (!is_reached[way->dest->index])
      pending.push_back(way->dest);
    is_reached[way->dest->index] = true;
  }

  void follow(gimple_stmt_iterator place) {
    for (; !gsi_end_p(place); gsi_next(&place)) {
      gimple *statement = gsi_stmt(place);
      if (offloads(statement)) {
        plan.reached.insert(statement);
        return;
      }
      if (is_a<greturn *>(statement)) {
        plan.before.push_back({statement, catch_up(is_permitted)});
        return;
      }
    }
    for (edge way : gsi_bb(place)->succs)
      if (!(way->flags & EDGE_EH))
        cross(way);
  }

  tree is_permitted; /* null unless this is a relay */
  search goals, pointers;
  std::vector<bool> is_reached;
  std::vector<basic_block> pending;
  additions plan;
};

static void add(gimple_stmt_iterator place, gimple *statement) {
  gsi_insert_before(&place, statement, GSI_SAME_STMT);
}

/* In a function that may never lead to a construct, nothing is called until it
   has, and has raised its OWN flag. That is null in any other. */
static gimple_stmt_iterator if_live(gimple_stmt_iterator place, tree own) {
  return own ? if_flag(place, own, true) : place;
}

static void ask_permission(tree is_permitted, tree own) {
  basic_block first =
      split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
  if (!own && TREE_PUBLIC(current_function_decl))
    add(gsi_start_bb(first), raise_flag(flag_of(current_function_decl)));
  gcall *question = runtime_call("heddle_may_run_ahead", integer_type_node,
                                 token_of(current_function_decl));
  gimple_call_set_lhs(question,
                      own ? make_ssa_name(integer_type_node) : is_permitted);
  add(if_live(gsi_start_bb(first), own), question);
  if (!own)
    return;
  basic_block join = single_succ(gimple_bb(question));
  gphi *answer = create_phi_node(is_permitted, join);
  for (edge way : join->preds)
    add_phi_arg(answer,
                way->src == gimple_bb(question) ? gimple_call_lhs(question)
                                                : integer_zero_node,
                way, UNKNOWN_LOCATION);
}

static bool is_among(const std::vector<gcall *> &calls, const gimple *call) {
  return std::find(calls.begin(), calls.end(), call) != calls.end();
}

static void prepare_call(gcall *call, const additions &plan, tree is_permitted,
                         tree own) {
  tree callee = gimple_call_fndecl(call);
  gimple_stmt_iterator place = gsi_for_stmt(call);
  if (!surely_offloads(call)) {
    if (plan.reached.count(call))
      add(if_flag(if_live(place, own), flag_of(callee), false), catch_up());
    place = if_flag(gsi_for_stmt(call), flag_of(callee), true);
    if (own)
      add(place, raise_flag(own));
  }
  if (!is_among(plan.permitted, call) && !is_among(plan.last, call))
    return;
  tree token = is_construct(call)
                   ? build_int_cstu(uint64_type_node, HEDDLE_NEXT_CONSTRUCT)
                   : token_of(callee);
  if (is_among(plan.last, call)) {
    tree factor = make_ssa_name(uint64_type_node);
    tree product = make_ssa_name(uint64_type_node);
    add(place, gimple_build_assign(factor, NOP_EXPR, is_permitted));
    add(place, gimple_build_assign(product, MULT_EXPR, factor, token));
    token = product;
  }
  add(place, runtime_call("heddle_run_ahead", void_type_node, token));
}

static void add_calls(const additions &plan,
                      const std::vector<gimple *> &sources, tree is_permitted,
                      tree own) {
  free_dominance_info(CDI_DOMINATORS);
  for (auto [way, call] : plan.on_edges)
    add(if_live(gsi_after_labels(split_edge(way)), own), call);
  for (auto [statement, call] : plan.before)
    add(if_live(gsi_for_stmt(statement), own), call);
  for (gimple *source : sources)
    prepare_call(as_a<gcall *>(source), plan, is_permitted, own);
  if (is_permitted)
    ask_permission(is_permitted, own);
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa_only_virtuals);
  cleanup_tree_cfg();
}

static std::vector<gimple *> statements_that(search::test is_wanted) {
  std::vector<gimple *> found;
  basic_block block;
  FOR_EACH_BB_FN(block, cfun)
  for (auto place = gsi_start_bb(block); !gsi_end_p(place); gsi_next(&place))
    if (is_wanted(gsi_stmt(place)))
      found.push_back(gsi_stmt(place));
  return found;
}

/* Another copy of an inline function does the same things in the same order,
   but would not catch up before them. */
static bool is_trustworthy(cgraph_node *node) {
  if (node->get_availability() <= AVAIL_INTERPOSABLE)
    return false;
  return node->binds_to_current_def_p() ||
         !search(observes, false)
              .finds_in(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
}

static bool has_odd_jumps() {
  basic_block block;
  FOR_EACH_BB_FN(block, cfun)
  if (bb_has_abnormal_pred(block))
    return true;
  return cfun->can_throw_non_call_exceptions;
}

static void summarise(cgraph_node *node, role as_callee) {
  summaries[DECL_UID(node->decl)] = {as_callee,
                                     !statements_that(uses_pointers).empty()};
}

void let_host_run_ahead() {
  cgraph_node *node = cgraph_node::get(current_function_decl);
  if (has_odd_jumps())
    return;
  std::vector<gimple *> sources = statements_that(offloads);
  if (sources.empty()) {
    if (statements_that(observes).empty() && is_trustworthy(node))
      summarise(node, CALCULATES);
    return;
  }
  mark_dfs_back_edges();
  bool is_certain = !statements_that(surely_offloads).empty();
  bool is_relay = is_trustworthy(node) && !MAIN_NAME_P(DECL_NAME(node->decl));
  tree is_permitted = is_relay ? make_ssa_name(integer_type_node) : NULL_TREE;
  additions plan = planner(is_permitted).plan_for(sources);
  if (!is_relay && plan.permitted.empty())
    return;
  if (is_relay)
    summarise(node, is_certain ? OFFLOADS : MAY_OFFLOAD);
  add_calls(plan, sources, is_permitted,
            is_certain ? NULL_TREE
            : is_relay ? flag_of(node->decl)
                       : private_flag_of(node->decl));
}
