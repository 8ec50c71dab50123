/* At -O0 the address of any internal procedure is that of a trampoline on the
   stack, which the device could not recognise. One that uses none of its
   parent's variables needs none, and gets its own address as it does at -O1. */
#include "plugin/twin.h"

/* The member of a parent's frame that the first argument of CALL points to. */
static tree trampoline_of(gcall *call) {
  tree address = gimple_call_arg(call, 0);
  for (gimple_stmt_iterator place = gsi_for_stmt(call);
       !gsi_end_p(place) && TREE_CODE(address) != ADDR_EXPR; gsi_prev(&place))
    if (gimple_assign_single_p(gsi_stmt(place)) &&
        gimple_assign_lhs(gsi_stmt(place)) == address)
      address = gimple_assign_rhs1(gsi_stmt(place));
  return TREE_CODE(address) == ADDR_EXPR &&
                 TREE_CODE(TREE_OPERAND(address, 0)) == COMPONENT_REF
             ? TREE_OPERAND(TREE_OPERAND(address, 0), 1)
             : NULL_TREE;
}

static std::vector<cgraph_edge *> calls_of(built_in_function which) {
  std::vector<cgraph_edge *> calls;
  tree builtin = builtin_decl_explicit(which);
  cgraph_node *node = builtin ? cgraph_node::get(builtin) : NULL;
  for (cgraph_edge *edge = node ? node->callers : NULL; edge;
       edge = edge->next_caller)
    calls.push_back(edge);
  return calls;
}

void bypass_trampolines(const emit_result &unit) {
  std::map<tree, tree> functions; /* by their trampolines */
  for (cgraph_edge *edge : calls_of(BUILT_IN_INIT_TRAMPOLINE))
    for (unsigned i = 0; i < unit.variable_count; i++)
      if (operand_equal_p(TREE_OPERAND(gimple_call_arg(edge->call_stmt, 1), 0),
                          unit.variables[i].decl))
        functions[trampoline_of(edge->call_stmt)] = unit.variables[i].decl;
  functions.erase(NULL_TREE);
  for (cgraph_edge *edge : calls_of(BUILT_IN_ADJUST_TRAMPOLINE)) {
    gcall *call = edge->call_stmt;
    auto found = functions.find(trampoline_of(call));
    if (found == functions.end() || !gimple_call_lhs(call))
      continue;
    tree address = build_fold_addr_expr(found->second);
    TREE_NO_TRAMPOLINE(address) = 1;
    push_cfun(edge->caller->get_fun());
    cgraph_edge::remove(edge);
    gimple_stmt_iterator place = gsi_for_stmt(call);
    gsi_replace(&place, gimple_build_assign(gimple_call_lhs(call), address),
                true);
    cgraph_edge::rebuild_references();
    pop_cfun();
  }
}
