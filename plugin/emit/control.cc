/* Blocks and the branches between them. Only what the device can reach is
   translated: neither the host's side of a twin branch, nor anything that only
   an exception or a longjmp leads to. */
#include "plugin/emit/internal.h"

namespace emit {

static std::set<tree> twin_flags; /* the results of the twin marker */
static std::set<int> reached, waiting;

/* The label of BLOCK, which will then be translated. */
static string label_of(basic_block block) {
  if (reached.insert(block->index).second)
    waiting.insert(block->index);
  return join("%block", block->index);
}

static std::map<const class loop *, string> loop_nodes;

static string unroll_hint(unsigned short count) {
  if (count == 1)
    return "!{!\"llvm.loop.unroll.disable\"}";
  return join("!{!\"llvm.loop.unroll.count\", i32 ", count, "}");
}

/* What #pragma GCC unroll adds to a branch, if WAY closes its loop. */
static string loop_attachment(edge way) {
  const class loop *closed = way->dest->loop_father;
  if (!closed || closed->header != way->dest || closed->unroll == 0 ||
      !flow_bb_inside_loop_p(closed, way->src))
    return "";
  string &node = loop_nodes[closed];
  if (node.empty())
    node = loop_metadata(unroll_hint(closed->unroll));
  return ", !llvm.loop " + node;
}

static void jump(edge way) {
  perform("br label ", label_of(way->dest), loop_attachment(way));
}

static void find_twin_flags(function *body) {
  twin_flags.clear();
  basic_block block;
  FOR_EACH_BB_FN(block, body) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);
         gsi_next(&at)) {
      gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
      if (call && is_twin_marker(gimple_call_fndecl(call)))
        twin_flags.insert(gimple_call_lhs(call));
    }
  }
}

/* Null if the branch can go either way. */
static tree known_condition(const gcond *branch) {
  tree left = gimple_cond_lhs(branch), right = gimple_cond_rhs(branch);
  if (twin_flags.count(left))
    left = build_one_cst(TREE_TYPE(left));
  if (TREE_CODE(left) != INTEGER_CST || TREE_CODE(right) != INTEGER_CST)
    return NULL_TREE;
  return fold_binary(gimple_cond_code(branch), boolean_type_node, left, right);
}

static void translate_branch(const gcond *branch) {
  edge yes, no;
  extract_true_false_edges_from_block(gimple_bb(branch), &yes, &no);
  if (tree known = known_condition(branch)) {
    jump(integer_zerop(known) ? no : yes);
    return;
  }
  value left = evaluate(gimple_cond_lhs(branch));
  value holds = compare(gimple_cond_code(branch), left,
                        evaluate(gimple_cond_rhs(branch)));
  string hint = loop_attachment(yes);
  perform("br ", holds, ", label ", label_of(yes->dest), ", label ",
          label_of(no->dest), hint.empty() ? loop_attachment(no) : hint);
}

static void branch_on_range(const value &selector, tree low, tree high,
                            const string &label) {
  value above = compare(GE_EXPR, selector, constant(low));
  value below = compare(LE_EXPR, selector, constant(high));
  string otherwise = new_name("otherwise");
  perform("br ", binary(BIT_AND_EXPR, boolean_type_node, above, below),
          ", label ", label, ", label ", otherwise);
  begin_block(otherwise);
}

static void translate_switch(gswitch *statement) {
  value selector = evaluate(gimple_switch_index(statement));
  string cases;
  for (unsigned i = 1; i < gimple_switch_num_labels(statement); i++) {
    tree item = gimple_switch_label(statement, i);
    tree low = fold_convert(selector.type, CASE_LOW(item));
    string label = label_of(gimple_switch_label_bb(cfun, statement, i));
    if (CASE_HIGH(item))
      branch_on_range(selector, low,
                      fold_convert(selector.type, CASE_HIGH(item)), label);
    else
      cases += join(" ", constant(low), ", label ", label);
  }
  perform("switch ", selector, ", label ",
          label_of(gimple_switch_default_bb(cfun, statement)), " [", cases,
          " ]");
}

static void translate_computed_goto(const ggoto *statement) {
  value number = evaluate_as(sizetype, gimple_goto_dest(statement));
  string cases, nowhere = new_name("nowhere");
  for (edge way : gimple_bb(statement)->succs) {
    for (gimple_stmt_iterator at = gsi_start_bb(way->dest);
         !gsi_end_p(at) && is_a<glabel *>(gsi_stmt(at)); gsi_next(&at)) {
      tree label = gimple_label_label(as_a<glabel *>(gsi_stmt(at)));
      if (FORCED_LABEL(label))
        cases +=
            join(" i64 ", label_number(label), ", label ", label_of(way->dest));
    }
  }
  perform("switch ", number, ", label ", nowhere, " [", cases, " ]");
  begin_block(nowhere);
  perform("unreachable");
}

/* Returns false if STATEMENT is not one that ends its block. */
static bool translate_terminator(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_COND:
    translate_branch(as_a<gcond *>(statement));
    return true;
  case GIMPLE_SWITCH:
    translate_switch(as_a<gswitch *>(statement));
    return true;
  case GIMPLE_GOTO:
    translate_computed_goto(as_a<ggoto *>(statement));
    return true;
  case GIMPLE_RETURN:
    translate_return(as_a<greturn *>(statement));
    return true;
  case GIMPLE_RESX:
  case GIMPLE_EH_DISPATCH:
    perform("unreachable");
    return true;
  default:
    return false;
  }
}

/* The thunks that GCC writes out are in SSA form already. Each predecessor
   leaves a phi's value in a slot of its own. */
static const place &phi_slot(gphi *phi) {
  static std::map<gphi *, place> slots;
  if (!slots.count(phi))
    slots[phi] = temporary(TREE_TYPE(gimple_phi_result(phi)));
  return slots[phi];
}

static void enter_phis(basic_block block) {
  for (gphi_iterator at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at);
       gsi_next_nonvirtual_phi(&at)) {
    tree result = gimple_phi_result(at.phi());
    assign(result, load(phi_slot(at.phi()), TREE_TYPE(result)));
  }
}

static void feed_phis(basic_block block) {
  for (edge way : block->succs)
    for (gphi_iterator at = gsi_start_nonvirtual_phis(way->dest);
         !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
      value incoming = evaluate(PHI_ARG_DEF_FROM_EDGE(at.phi(), way));
      store(phi_slot(at.phi()), incoming);
    }
}

static void translate_block(basic_block block) {
  begin_block(label_of(block));
  enter_phis(block);
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at)) {
    set_line(gimple_location(gsi_stmt(at)));
    if (!is_ctrl_stmt(gsi_stmt(at)) && !is_a<geh_dispatch *>(gsi_stmt(at)))
      translate_statement(gsi_stmt(at));
  }
  feed_phis(block);
  gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
  if (last && translate_terminator(last))
    return;
  edge next = find_fallthru_edge(block->succs);
  if (!next)
    perform("unreachable");
  else if (next->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
    translate_return(nullptr);
  else
    jump(next);
}

void translate_blocks(basic_block first, basic_block end) {
  find_twin_flags(cfun);
  reached.clear();
  perform("br label ", label_of(first));
  while (!waiting.empty()) {
    basic_block next = BASIC_BLOCK_FOR_FN(cfun, *waiting.begin());
    waiting.erase(waiting.begin());
    if (next == end) {
      begin_block(label_of(next));
      perform("ret void");
    } else {
      translate_block(next);
    }
  }
}

} // namespace emit
