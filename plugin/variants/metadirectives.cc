/* Metadirectives, which GCC has from 15 on. Each side tests its own candidates
   in turn and jumps to a variant, so one that serves both needs no copy. */
#include "plugin/variants/variants.h"

#if GCC_MAJOR < 15
bool split_metadirective(tree *, gimple_seq *) { return false; }
#else

/* The last is the first whose selector has no dynamic part. */
using candidates = std::vector<omp_variant>;

static candidates candidates_for(side which, tree metadirective, tree context) {
  pose matching(which, true);
  vec<omp_variant> all = omp_metadirective_candidates(metadirective, context);
  vec<omp_variant> best = omp_get_dynamic_candidates(all, context);
  candidates found(best.begin(), best.end());
  gcc_assert(!found.empty());
  all.release();
  best.release();
  return found;
}

static bool differs_by_side(tree node) {
  if (TREE_CODE(node) != OMP_METADIRECTIVE)
    return false;
  for (tree variant = OMP_METADIRECTIVE_VARIANTS(node); variant;
       variant = TREE_CHAIN(variant))
    if (needs_both_sides(OMP_METADIRECTIVE_VARIANT_SELECTOR(variant)))
      return true;
  return false;
}

/* The variants that either side may reach, with their labels. */
using arms = std::vector<std::pair<omp_variant, tree>>;

static tree jump_to(tree label) {
  return build1(GOTO_EXPR, void_type_node, label);
}

static tree choose_among(const candidates &choices, arms *reached) {
  tree code = NULL_TREE;
  for (const omp_variant &choice : choices) {
    auto arm = std::find_if(reached->begin(), reached->end(), [&](auto &each) {
      return each.first.selector == choice.selector;
    });
    if (arm == reached->end())
      arm = reached->insert(arm, {choice, new_label()});
    tree statement = jump_to(arm->second);
    if (&choice != &choices.back())
      statement =
          build3(COND_EXPR, void_type_node,
                 unshare_expr(omp_dynamic_cond(choice.selector, NULL_TREE)),
                 statement, NULL_TREE);
    append_to_statement_list(statement, &code);
  }
  return code;
}

/* A standalone directive is followed by a body, which such variants share. */
static tree place_arms(const arms &reached) {
  tree code = NULL_TREE, body = NULL_TREE;
  tree body_label = new_label(), end = new_label();
  auto add = [&code](tree statement) {
    append_to_statement_list(statement, &code);
  };
  for (const auto &[variant, label] : reached) {
    add(build1(LABEL_EXPR, void_type_node, label));
    add(variant.alternative);
    add(jump_to(variant.body ? body_label : end));
    body = body ? body : variant.body;
  }
  add(build1(LABEL_EXPR, void_type_node, body_label));
  add(body);
  add(build1(LABEL_EXPR, void_type_node, end));
  return code;
}

static gimple_seq gimplified(tree code) {
  gimple_seq statements = NULL;
  gimplify_and_add(code, &statements);
  return statements;
}

static tree split_in_place(tree metadirective, gimple_seq *before) {
  tree context = omp_get_construct_context();
  arms reached;
  gimple_seq host = gimplified(
      choose_among(candidates_for(ON_HOST, metadirective, context), &reached));
  /* The device's variant may not be allowed in a construct of the host's. */
  if (context && OMP_TS_CODE(context) != OMP_TRAIT_CONSTRUCT_TARGET &&
      !has_tag(current_function_decl, "omp declare target")) {
    gimple_seq_add_seq(before, host);
  } else {
    gimple_seq device = gimplified(choose_among(
        candidates_for(ON_DEVICE, metadirective, context), &reached));
    gimple_seq_add_stmt(before, on_device(device, host));
  }
  return place_arms(reached);
}

/* Null if CODE has several, or declares something. */
static tree sole_statement(tree code) {
  while (code) {
    if (TREE_CODE(code) == BIND_EXPR && !BIND_EXPR_VARS(code))
      code = BIND_EXPR_BODY(code);
    else if (TREE_CODE(code) == STATEMENT_LIST)
      code = expr_single(code);
    else
      break;
  }
  return code;
}

static bool has_teams(tree code) {
  bool found = false;
  each_node(&code,
            [&found](tree *node) { found |= TREE_CODE(*node) == OMP_TEAMS; });
  return found;
}

/* unshare_expr would leave each bound to be evaluated for one copy alone. */
static tree copy_clauses(tree clauses) {
  using copies = std::map<tree, tree>;
  copies saved;
  walk_tree(
      &clauses,
      [](tree *node, int *goes_in, void *data) {
        if (TREE_CODE(*node) != SAVE_EXPR)
          return copy_tree_r(node, goes_in, NULL);
        tree &copy = (*static_cast<copies *>(data))[*node];
        *goes_in = !copy;
        *node = copy = copy ? copy : copy_node(*node);
        return NULL_TREE;
      },
      &saved, NULL);
  return clauses;
}

/* Evaluates the clauses that decide it. */
static tree will_offload(tree region, gimple_seq *before) {
  tree device = omp_find_clause(OMP_TARGET_CLAUSES(region), OMP_CLAUSE_DEVICE);
  tree guard = omp_find_clause(OMP_TARGET_CLAUSES(region), OMP_CLAUSE_IF);
  tree number = get_initialized_tmp_var(
      device ? fold_convert(integer_type_node, OMP_CLAUSE_DEVICE_ID(device))
             : default_device(),
      before, NULL, false);
  if (device)
    OMP_CLAUSE_DEVICE_ID(device) = number;
  if (!guard)
    return is_our_device(number);
  OMP_CLAUSE_IF_EXPR(guard) = get_initialized_tmp_var(
      gimple_boolify(OMP_CLAUSE_IF_EXPR(guard)), before, NULL, false);
  return build2(TRUTH_ANDIF_EXPR, boolean_type_node, OMP_CLAUSE_IF_EXPR(guard),
                is_our_device(number));
}

/* A teams construct must be all that its region holds. So each variant gets a
   region of its own, and the host chooses among them. */
static tree split_region(tree region, tree metadirective, gimple_seq *before) {
  tree context = make_trait_selector(OMP_TRAIT_CONSTRUCT_TARGET, NULL_TREE,
                                     NULL_TREE, NULL_TREE);
  arms reached;
  tree device =
      choose_among(candidates_for(ON_DEVICE, metadirective, context), &reached);
  tree host =
      choose_among(candidates_for(ON_HOST, metadirective, context), &reached);
  if (std::count_if(reached.begin(), reached.end(),
                    [](auto &arm) { return arm.first.body; }) > 1)
    return NULL_TREE;
  tree offloads = will_offload(region, before);
  gimplify_and_add(build3(COND_EXPR, void_type_node, offloads, device, host),
                   before);
  for (auto &[variant, label] : reached) {
    tree body = alloc_stmt_list();
    append_to_statement_list(variant.alternative, &body);
    append_to_statement_list(std::exchange(variant.body, NULL_TREE), &body);
    tree copy = variant.alternative = copy_node(region);
    OMP_TARGET_CLAUSES(copy) = copy_clauses(OMP_TARGET_CLAUSES(region));
    OMP_TARGET_BODY(copy) =
        build3(BIND_EXPR, void_type_node, NULL_TREE, body, make_node(BLOCK));
    TREE_SIDE_EFFECTS(OMP_TARGET_BODY(copy)) = 1;
  }
  return place_arms(reached);
}

bool split_metadirective(tree *node, gimple_seq *before) {
  tree inner = TREE_CODE(*node) == OMP_TARGET
                   ? sole_statement(OMP_TARGET_BODY(*node))
                   : NULL_TREE;
  tree code = NULL_TREE;
  if (inner && TREE_CODE(inner) == OMP_METADIRECTIVE && has_teams(inner))
    code = split_region(*node, inner, before);
  else if (differs_by_side(*node))
    code = split_in_place(*node, before);
  if (code)
    *node = code;
  return code;
}
#endif
