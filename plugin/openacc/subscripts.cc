/* Whether a loop's iterations touch different memory. gfortran has flattened
   the subscripts already:

     a(i, k - 1)    is    a.data[a.offset + i + a.dim[1].stride * (k - 1)]

   so each becomes a polynomial, whose terms are dealt back to the dimensions by
   their strides. Two accesses never meet in different iterations if, in some
   dimension, both have one subscript that moves with the index alone.

   This test is for outermost loops, and is simple. The link step has a stronger
   one for the loops inside them. */
#include "plugin/openacc/openacc.h"

#include <alias.h>

namespace openacc {
namespace {

using monomial = std::vector<int>; /* atoms, in order */
using polynomial = std::map<monomial, HOST_WIDE_INT>;

struct subscript {
  polynomial terms;
  std::vector<HOST_WIDE_INT> strides; /* the first ones, that are constant */
  /* By atom, the constant in its own dimension, times that one's stride. */
  std::map<int, HOST_WIDE_INT> shifts;
};

struct access {
  tree object, root;
  std::string path; /* without subscripts. A '*' follows a pointer */
  std::vector<subscript> subscripts;
  bool writes, is_whole;
  bool may_be_aliased; /* it is reached by a pointer that is not restrict */
  tree call;           /* that it is an argument of, or null */
};

bool is_in_descriptor(tree object) { return whole_of(object) != object; }

/* Whether NODE is the variable or the descriptor's field that has that name. */
bool is_named(tree node, const char *name) {
  if (!lang_GNU_Fortran())
    return false;
  if (VAR_P(node))
    return DECL_ARTIFICIAL(node) && DECL_NAME(node) &&
           strstr(IDENTIFIER_POINTER(DECL_NAME(node)), name);
  return is_descriptor_field(node, name);
}

bool is_associate_name(tree node) {
  return lang_GNU_Fortran() && VAR_P(node) &&
         DECL_LANG_FLAG_7(node); /* GFC_DECL_ASSOCIATE_VAR_P */
}

/* The accesses of some code, in terms of the values that a loop keeps fixed. */
class survey {
public:
  std::vector<access> accesses;
  tree unknown_call = NULL_TREE, pure_call = NULL_TREE;
  bool calls_internal_procedure = false; /* which sees the host's variables */

  /* What associate names stand for, and the descriptors of sections. */
  std::map<tree, tree> selectors;

  survey(tree loop, tree context) {
    descend(contains(context, is_associate_name)
                ? &DECL_SAVED_TREE(current_function_decl)
                : &context,
            [this](tree *node) {
              note_selector(*node);
              return true;
            });
    descend(&context, [this](tree *node) {
      note_definition(*node);
      return true;
    });
    descend(&loop, [this](tree *node) {
      note_change(*node);
      return true;
    });
    if (is_loop(loop))
      for (tree index : indices_of(loop))
        definitions[index] = NULL_TREE;
  }

  void add(tree code) {
    descend(&code, [this](tree *node) { return add_node(*node); });
  }

  /* Whether they touch different memory wherever INDEX differs. */
  bool are_apart(const access &one, const access &other, tree index) {
    if (one.is_whole || other.is_whole)
      return false;
    size_t common = MIN(one.subscripts.size(), other.subscripts.size());
    for (size_t i = 0; i < common; i++)
      if (moves_alike(one.subscripts[i], other.subscripts[i], atom_for(index)))
        return true;
    return false;
  }

  /* Greater for a dimension that lies further out. -1 if INDEX is in none. */
  HOST_WIDE_INT rank_of(const subscript &each, tree index) {
    for (auto &[atoms, factor] : each.terms)
      if (std::count(atoms.begin(), atoms.end(), atom_for(index)))
        return dimension_of(each, atoms, factor);
    return -1;
  }

  /* Whether VALUE, or the place that it names, may depend on the iteration. */
  bool follows_iteration(tree value, tree loop) const {
    std::set<tree> tainted;
    for (tree index : indices_of(loop))
      tainted.insert(index);
    auto is_tainted = [&tainted](tree node) {
      return tainted.count(node) != 0;
    };
    for (size_t known = 0;
         std::exchange(known, tainted.size()) < tainted.size();)
      descend(&OMP_FOR_BODY(loop), [&](tree *node) {
        if (TREE_CODE(*node) == MODIFY_EXPR &&
            contains(TREE_OPERAND(*node, 1), is_tainted) &&
            (scalar_named(TREE_OPERAND(*node, 0)) ||
             is_temporary(root_of(TREE_OPERAND(*node, 0)))))
          tainted.insert(root_of(TREE_OPERAND(*node, 0)));
        if (TREE_CODE(*node) == CALL_EXPR && contains(*node, is_tainted))
          for (int i = 0; i < call_expr_nargs(*node); i++) {
            tree argument = bare(CALL_EXPR_ARG(*node, i));
            if (TREE_CODE(argument) == ADDR_EXPR &&
                scalar_named(TREE_OPERAND(argument, 0)) &&
                may_write_through(*node, i))
              tainted.insert(TREE_OPERAND(argument, 0));
          }
        return true;
      });
    return contains(value, is_tainted);
  }

  /* Whether the callee could find a subscript for this iteration. */
  bool passes_iteration(tree call, tree loop) const {
    for (int i = 0; i < call_expr_nargs(call); i++) {
      tree argument = CALL_EXPR_ARG(call, i), type = TREE_TYPE(bare(argument));
      type = POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
      type =
          is_descriptor(type) ? element_type_of(type) : strip_array_types(type);
      if (!FLOAT_TYPE_P(type) && follows_iteration(argument, loop))
        return true;
    }
    return false;
  }

private:
  std::map<tree, tree> definitions; /* null for one that has several */
  std::set<tree> changed, own;      /* in the loop */
  trees atoms;

  /* gfortran assigns all of the name, or its descriptor's pointer. */
  void note_selector(tree node) {
    tree result =
        TREE_CODE(node) == MODIFY_EXPR ? TREE_OPERAND(node, 0) : NULL_TREE;
    if (result && is_descriptor_field(result, "data"))
      result = whole_of(result);
    if (result && (is_associate_name(result) ||
                   (is_temporary(result) && is_descriptor(TREE_TYPE(result)) &&
                    result != TREE_OPERAND(node, 0))))
      selectors.emplace(result, TREE_OPERAND(node, 1));
  }

  void note_definition(tree node) {
    for (tree result : results_of(node)) {
      tree value =
          TREE_CODE(node) == DECL_EXPR ? DECL_INITIAL(result)
          : TREE_CODE(node) == MODIFY_EXPR || TREE_CODE(node) == INIT_EXPR
              ? TREE_OPERAND(node, 1)
              : NULL_TREE;
      if (!VAR_P(result))
        continue;
      bool is_first = !definitions.count(result);
      definitions[result] = is_first && value && !TREE_SIDE_EFFECTS(value) &&
                                    !mentions(value, result)
                                ? value
                                : NULL_TREE;
    }
  }

  void note_change(tree node) {
    for (tree result : results_of(node))
      if (!step_to(result).pointer || scalar_named(result) ||
          (TREE_CODE(node) == CALL_EXPR && DECL_P(step_to(result).pointer) &&
           scalar_named(value_of(step_to(result).pointer))))
        changed.insert(root_of(result));
    if (TREE_CODE(node) == BIND_EXPR)
      for (tree local = BIND_EXPR_VARS(node); local; local = DECL_CHAIN(local))
        if (VAR_P(local) && !is_global_var(local))
          own.insert(local);
    if (TREE_CODE(node) == TARGET_EXPR)
      own.insert(TARGET_EXPR_SLOT(node));
    if (TREE_CODE(node) == OMP_CLAUSE &&
        (OMP_CLAUSE_CODE(node) == OMP_CLAUSE_PRIVATE ||
         OMP_CLAUSE_CODE(node) == OMP_CLAUSE_REDUCTION))
      own.insert(root_of(OMP_CLAUSE_DECL(node)));
  }

  /* What a temporary stands for, or null. */
  tree definition_of(tree node) const {
    auto found = definitions.find(node);
    return found != definitions.end() &&
                   (DECL_ARTIFICIAL(node) || changed.count(node))
               ? found->second
               : NULL_TREE;
  }

  int atom_for(tree value) {
    for (size_t i = 0; i < atoms.size(); i++)
      if (operand_equal_p(atoms[i], value))
        return (int)i;
    atoms.push_back(value);
    return (int)atoms.size() - 1;
  }

  /* Memory that the loop writes is a dependence in its own right. */
  bool varies(tree value) const {
    return contains(value, [this](tree node) {
      return TREE_CODE(node) == CALL_EXPR || changed.count(node) ||
             own.count(node);
    });
  }

  static void add_term(polynomial *sum, const monomial &term,
                       HOST_WIDE_INT factor) {
    (*sum)[term] = (HOST_WIDE_INT)((uint64_t)(*sum)[term] + factor);
    if (!(*sum)[term])
      sum->erase(term);
  }

  polynomial expand(tree value, int depth = 0) {
    enum { DEEPEST = 32 };
    tree_code code = TREE_CODE(value);
    polynomial sum;
    auto operand = [&](int i) {
      return expand(TREE_OPERAND(value, i), depth + 1);
    };
    if (code == INTEGER_CST) {
      add_term(&sum, {}, (HOST_WIDE_INT)TREE_INT_CST_LOW(value));
    } else if (depth < DEEPEST && definition_of(value)) {
      return expand(definition_of(value), depth + 1);
    } else if (code == NON_LVALUE_EXPR || code == PAREN_EXPR ||
               (CONVERT_EXPR_P(value) &&
                INTEGRAL_TYPE_P(TREE_TYPE(TREE_OPERAND(value, 0))) &&
                TYPE_PRECISION(TREE_TYPE(value)) >= INT_TYPE_SIZE)) {
      return operand(0);
    } else if (code == PLUS_EXPR || code == MINUS_EXPR) {
      sum = operand(0);
      for (auto &[term, factor] : operand(1))
        add_term(&sum, term, code == PLUS_EXPR ? factor : -factor);
    } else if (code == NEGATE_EXPR || code == BIT_NOT_EXPR) {
      for (auto &[term, factor] : operand(0))
        add_term(&sum, term, -factor);
      add_term(&sum, {}, code == BIT_NOT_EXPR ? -1 : 0);
    } else if (code == MULT_EXPR) {
      polynomial right = operand(1);
      for (auto &[one, first] : operand(0))
        for (auto &[other, second] : right) {
          monomial term = one;
          term.insert(term.end(), other.begin(), other.end());
          std::sort(term.begin(), term.end());
          add_term(&sum, term, (HOST_WIDE_INT)((uint64_t)first * second));
        }
    } else {
      add_term(&sum, {atom_for(value)}, 1);
    }
    return sum;
  }

  /* In columns of 10, only these tell a(k + 10, i - 1) from a(k, i). */
  void note_shifts(tree value, subscript *found, int depth = 0) {
    enum { DEEPEST = 32 };
    if (depth < DEEPEST && definition_of(value)) {
      note_shifts(definition_of(value), found, depth + 1);
    } else if (TREE_CODE(value) == PLUS_EXPR ||
               TREE_CODE(value) == MINUS_EXPR) {
      note_shifts(TREE_OPERAND(value, 0), found, depth + 1);
      note_shifts(TREE_OPERAND(value, 1), found, depth + 1);
    } else if (TREE_CODE(value) == MULT_EXPR) {
      polynomial product = expand(value);
      for (auto &[term, factor] : product)
        if (term.size() == 1 && product.count({}))
          found->shifts[term[0]] += product.at({});
    }
  }

  /* Constant strides come first. */
  HOST_WIDE_INT dimension_of(const subscript &each, const monomial &term,
                             HOST_WIDE_INT factor) const {
    for (int atom : term) {
      tree stride = atoms[atom];
      if (!is_named(stride, "stride"))
        continue;
      tree number =
          VAR_P(stride) ? NULL_TREE : TREE_OPERAND(TREE_OPERAND(stride, 0), 1);
      return HEDDLE_HIGHEST_RANK + (!number ? DECL_UID(stride)
                                    : tree_fits_shwi_p(number)
                                        ? tree_to_shwi(number)
                                        : 0);
    }
    size_t dimension = 0;
    while (dimension + 1 < each.strides.size() &&
           factor % each.strides[dimension + 1] == 0)
      dimension++;
    return (HOST_WIDE_INT)dimension;
  }

  polynomial terms_in(const subscript &each, HOST_WIDE_INT dimension) const {
    polynomial found;
    for (auto &[term, factor] : each.terms)
      if (!term.empty() && (dimension_of(each, term, factor) == dimension ||
                            spills_into(each, term, factor, dimension)))
        found[term] = factor;
    return found;
  }

  /* With constant strides, GCC adds up the terms of a(j, i + j). */
  bool spills_into(const subscript &each, const monomial &term,
                   HOST_WIDE_INT factor, HOST_WIDE_INT dimension) const {
    HOST_WIDE_INT own = dimension_of(each, term, factor);
    return own < dimension && dimension < (HOST_WIDE_INT)each.strides.size() &&
           abs_hwi(factor) != each.strides[own] &&
           2 * abs_hwi(factor) >= each.strides[dimension];
  }

  /* It adds up their constants too. In columns of 10, a(10 - j, i - 1) then
     differs from a(j, i) only in the factors of the dimensions before i's. */
  std::multiset<HOST_WIDE_INT> factors_before(const subscript &each,
                                              HOST_WIDE_INT dimension) const {
    std::multiset<HOST_WIDE_INT> factors;
    for (auto &[term, factor] : each.terms)
      if (!term.empty() && dimension < HEDDLE_HIGHEST_RANK &&
          dimension_of(each, term, factor) < dimension)
        factors.insert(factor);
    return factors;
  }

  bool moves_alike(const subscript &one, const subscript &other, int index) {
    for (auto &[own_term, own_factor] : one.terms) {
      if (!std::count(own_term.begin(), own_term.end(), index))
        continue;
      HOST_WIDE_INT dimension = dimension_of(one, own_term, own_factor);
      polynomial terms = terms_in(one, dimension);
      bool is_sound =
          terms == terms_in(other, dimension) &&
          factors_before(one, dimension) == factors_before(other, dimension) &&
          std::count(own_term.begin(), own_term.end(), index) == 1;
      for (auto &[term, factor] : terms)
        for (int atom : term)
          is_sound &=
              term != own_term
                  ? !varies(atoms[atom])
                  : atom == index || (!varies(atoms[atom]) &&
                                      (is_named(atoms[atom], "stride") ||
                                       is_named(atoms[atom], "span")));
      /* The constant terms hold all the dimensions whose strides are. */
      auto constant = [](const subscript &each) {
        return each.terms.count({}) ? each.terms.at({}) : 0;
      };
      auto shift = [index](const subscript &each) {
        return each.shifts.count(index) ? each.shifts.at(index) : 0;
      };
      is_sound &= one.strides.size() < 2 || shift(one) == shift(other);
      HOST_WIDE_INT distance = constant(one) - constant(other);
      size_t next = dimension + 1;
      if (is_sound &&
          (!distance || dimension >= HEDDLE_HIGHEST_RANK ||
           (next < one.strides.size() && distance % one.strides[next] == 0)))
        return true;
    }
    return false;
  }

  /* Returns the offset from where the path then leads. */
  polynomial trace_pointer(tree pointer, access *found, int depth = 0) {
    enum { DEEPEST = 8 };
    pointer = bare(pointer);
    if (TREE_CODE(pointer) == POINTER_PLUS_EXPR) {
      polynomial sum = trace_pointer(TREE_OPERAND(pointer, 0), found, depth);
      for (auto &[term, factor] : expand(TREE_OPERAND(pointer, 1)))
        add_term(&sum, term, factor);
      return sum;
    }
    if (depth < DEEPEST && definition_of(pointer))
      return trace_pointer(definition_of(pointer), found, depth + 1);
    if (TREE_CODE(pointer) == ADDR_EXPR) {
      trace(TREE_OPERAND(pointer, 0), found);
      /* What follows may step out of an element. */
      found->is_whole |= !step_to(TREE_OPERAND(pointer, 0)).elements.empty();
      return {};
    }
    trace(pointer, found);
    found->path += "*";
    found->may_be_aliased = !TYPE_RESTRICT(TREE_TYPE(pointer));
    /* Different pointers may lead to one place. */
    for (const subscript &each : found->subscripts)
      found->is_whole |=
          found->may_be_aliased && each.terms.size() > each.terms.count({});
    found->is_whole |= DECL_P(pointer) && changed.count(pointer);
    return {};
  }

  void trace(tree object, access *found) {
    tree_code code = TREE_CODE(object);
    if (VAR_P(object) && DECL_HAS_VALUE_EXPR_P(object) &&
        handled_component_p(DECL_VALUE_EXPR(object))) {
      trace(DECL_VALUE_EXPR(object), found);
      found->root = object;
    } else if (code == INDIRECT_REF || code == MEM_REF) {
      polynomial offset = trace_pointer(TREE_OPERAND(object, 0), found);
      /* *p and p[0] must have the same subscripts, as must gfortran's two ways
         to an element. */
      if (!offset.empty() || TREE_CODE(TREE_TYPE(object)) != ARRAY_TYPE ||
          !lang_GNU_Fortran())
        found->subscripts.push_back({offset, {}, {}});
    } else if (handled_component_p(object)) {
      tree whole = TREE_OPERAND(object, 0);
      trace(whole, found);
      if (code == ARRAY_REF) {
        found->subscripts.push_back({expand(TREE_OPERAND(object, 1)),
                                     constant_strides_of(TREE_TYPE(whole)),
                                     {}});
        note_shifts(TREE_OPERAND(object, 1), &found->subscripts.back());
      } else if (code == COMPONENT_REF &&
                 TREE_CODE(TREE_TYPE(whole)) == RECORD_TYPE)
        found->path +=
            "." + std::to_string(int_byte_position(TREE_OPERAND(object, 1))) +
            ";";
      else if (code == COMPONENT_REF)
        found->is_whole = true; /* of a union */
    } else {
      found->root = object;
      found->path =
          DECL_P(object) ? std::to_string(DECL_UID(object)) + ";" : "";
      found->is_whole |= !DECL_P(object);
    }
  }

  void add_access(tree object, bool writes, bool is_whole,
                  tree call = NULL_TREE) {
    for (tree part = object; handled_component_p(part) ||
                             INDIRECT_REF_P(part) || TREE_CODE(part) == MEM_REF;
         part = TREE_OPERAND(part, 0))
      if (TREE_CODE(part) == ARRAY_REF)
        add(TREE_OPERAND(part, 1));
      else if (!handled_component_p(part)) {
        add(TREE_OPERAND(part, 0));
        break;
      }
    if (scalar_named(object))
      return;
    access found = {object, NULL_TREE, "", {}, writes, is_whole, false, call};
    trace(object, &found);
    bool is_indirect = found.path.find('*') != std::string::npos;
    bool is_own =
        own.count(found.root) && (!is_indirect || !found.may_be_aliased ||
                                  omp_privatize_by_reference(found.root));
    bool is_scalar = DECL_P(found.root) &&
                     omp_privatize_by_reference(found.root) &&
                     !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(found.root))) &&
                     scalar_named(value_of(found.root));
    if (!is_own && !is_scalar && !CONSTANT_CLASS_P(found.root) &&
        TREE_CODE(found.root) != CONST_DECL &&
        TREE_CODE(found.root) != TARGET_EXPR)
      accesses.push_back(found);
  }

  void add_call(tree call) {
    if (tree callee = get_callee_fndecl(call))
      calls_internal_procedure |= decl_function_context(callee) != NULL_TREE;
    if (!is_harmless_call(call))
      (call_expr_flags(call) & ECF_PURE ? pure_call : unknown_call) = call;
    for (int i = 0; i < call_expr_nargs(call); i++) {
      tree argument = CALL_EXPR_ARG(call, i);
      if (!POINTER_TYPE_P(TREE_TYPE(argument)) || integer_zerop(argument)) {
        add(argument);
        continue;
      }
      if (call_expr_flags(call) & ECF_NORETURN)
        continue;
      tree target = target_of(argument);
      auto section = selectors.find(target);
      if (is_temporary(target) && section != selectors.end())
        target = target_of(section->second);
      add_access(target, may_write_through(call, i), true, call);
    }
  }

  /* Returns whether to go on into it. */
  bool add_node(tree node) {
    tree_code code = TREE_CODE(node);
    if (code == MODIFY_EXPR || code == INIT_EXPR) {
      add_access(TREE_OPERAND(node, 0), true, false);
      add(TREE_OPERAND(node, 1));
    } else if (IN_RANGE(code, PREDECREMENT_EXPR, POSTINCREMENT_EXPR)) {
      add_access(TREE_OPERAND(node, 0), true, false);
    } else if (code == CALL_EXPR) {
      add_call(node);
    } else if (code == ASM_EXPR || is_atomic(node)) {
      unknown_call = node;
    } else if (code == ADDR_EXPR) {
      if (TREE_CODE(TREE_OPERAND(node, 0)) != FUNCTION_DECL)
        add_access(TREE_OPERAND(node, 0), false, true);
    } else if (REFERENCE_CLASS_P(node) ||
               (VAR_P(node) && AGGREGATE_TYPE_P(TREE_TYPE(node)))) {
      add_access(node, false, false);
    } else {
      return true;
    }
    return false;
  }
};

bool is_prefix(const std::string &whole, const std::string &part) {
  return startswith(part.c_str(), whole.c_str());
}

/* Whether they are parts of one object, as far as their paths say. */
bool overlap(const access &one, const access &other) {
  const access &outer = one.path.size() < other.path.size() ? one : other;
  const access &inner = &outer == &one ? other : one;
  return is_prefix(outer.path, inner.path) &&
         (inner.path.find('*', outer.path.size()) == std::string::npos ||
          outer.writes || outer.is_whole ||
          TREE_CODE(TREE_TYPE(outer.object)) == RECORD_TYPE);
}

/* The variable and components that OBJECT is or lies in, as in "x%u%", whatever
   associate names stand for them. Empty if that is not known. */
std::string home_of(const survey &known, tree object) {
  object = bare(object);
  if (TREE_CODE(object) == ADDR_EXPR)
    object = TREE_OPERAND(object, 0);
  tree root = root_of(object);
  std::string home = spelling_of(object, true);
  if (home.empty() || !is_associate_name(root))
    return home.empty() || is_temporary(root) ? "" : home + "%";
  auto selector = known.selectors.find(root);
  std::string start =
      selector == known.selectors.end() ? "" : home_of(known, selector->second);
  home += "%";
  return start.empty() ? "" : start + home.substr(home.find('%') + 1);
}

bool may_alias(const survey &known, const access &one, const access &other) {
  if ((is_associate_name(one.root) || is_associate_name(other.root)) &&
      !is_in_descriptor(one.object) && !is_in_descriptor(other.object)) {
    std::string first = home_of(known, one.object),
                second = home_of(known, other.object);
    if (is_prefix(first, second) || is_prefix(second, first))
      return true;
  }
  /* In C, any pointer but a parameter may be based on a restricted one. */
  bool may_be_based =
      !lang_GNU_Fortran() &&
      TREE_CODE((one.may_be_aliased ? one : other).root) != PARM_DECL;
  auto may_be_target = [may_be_based](const access &each) {
    return !is_in_descriptor(each.object) &&
           (each.may_be_aliased ||
            (may_be_based && each.path.find('*') != std::string::npos) ||
            (each.path.find('*') == std::string::npos && DECL_P(each.root) &&
             may_be_aliased(each.root)));
  };
  return (one.may_be_aliased || other.may_be_aliased) && may_be_target(one) &&
         may_be_target(other) &&
         (one.is_whole || other.is_whole ||
          alias_sets_conflict_p(get_alias_set(TREE_TYPE(one.object)),
                                get_alias_set(TREE_TYPE(other.object))));
}

std::string name_of(const access &each) {
  return quoted_name(spelling_of(each.object).empty() ? each.root
                                                      : each.object);
}

/* Why WRITE and OTHER may meet, in iterations that differ in the INDICES. With
   no indices, in any. */
std::string conflict(survey *known, const access &write, const access &other,
                     const trees &indices) {
  if (!overlap(write, other))
    return may_alias(*known, write, other)
               ? name_of(write) + " may overlap " + name_of(other)
               : "";
  bool is_apart = !indices.empty() && (is_prefix(write.path, other.path) ||
                                       is_prefix(other.path, write.path));
  for (tree index : indices)
    is_apart &= known->are_apart(write, other, index);
  return is_apart
             ? ""
             : "iterations may " +
                   std::string(other.writes ? "write the same element of "
                                            : "read what others write to ") +
                   name_of(write);
}

} // namespace

dependence find_dependence(tree loop, tree context) {
  survey known(loop, context);
  known.add(OMP_FOR_COND(loop));
  known.add(OMP_FOR_BODY(loop));
  if (tree call = known.unknown_call) {
    tree callee = TREE_CODE(call) == CALL_EXPR ? get_callee_fndecl(call) : NULL;
    /* The link step sees into it. */
    return callee ? dependence{"it calls " + quoted_name(callee),
                               !lang_GNU_Fortran()}
                  : dependence{"it has an atomic, or an indirect call", false};
  }
  dependence found = {};
  for (const access &write : known.accesses) {
    if (!write.writes)
      continue;
    if (known.pure_call && DECL_P(write.root) &&
        (write.may_be_aliased || is_global_var(write.root) ||
         DECL_CONTEXT(write.root) != current_function_decl ||
         known.calls_internal_procedure))
      found = {"a function that it calls may read " + name_of(write), true};
    for (const access &other : known.accesses) {
      std::string why = conflict(&known, write, other, indices_of(loop));
      if (why.empty())
        continue;
      if (!overlap(write, other))
        found = {why, true};
      else if (known.follows_iteration(write.object, loop) &&
               operand_equal_p(write.object, other.object))
        found = {"its subscripts of " + name_of(write) + " may repeat", true};
      else
        return {why, false};
    }
  }
  return found;
}

bool reads_result_of(tree reader, tree loop, tree context, bool per_iteration) {
  survey known(loop, context);
  known.add(reader);
  size_t reads = known.accesses.size();
  known.add(OMP_FOR_BODY(loop));
  for (size_t i = reads; i < known.accesses.size(); i++)
    for (size_t k = 0; k < reads && known.accesses[i].writes; k++)
      if (!conflict(&known, known.accesses[i], known.accesses[k],
                    per_iteration ? indices_of(loop) : trees())
               .empty())
        return true;
  return false;
}

std::vector<scratch> scratch_of(tree loop) {
  survey known(loop, loop);
  known.add(OMP_FOR_BODY(loop));
  trees written;
  std::set<tree> moving, read, doubtful;
  for (const access &each : known.accesses) {
    if (!DECL_P(each.root))
      continue;
    if (each.writes && !has(written, each.root))
      written.push_back(each.root);
    if (each.writes && known.follows_iteration(each.object, loop))
      moving.insert(each.root);
    if (each.writes && each.call && known.passes_iteration(each.call, loop))
      doubtful.insert(each.root);
    if (each.call || (!each.writes && !is_in_descriptor(each.object)))
      read.insert(each.root);
  }
  std::vector<scratch> found;
  for (tree variable : written)
    if (!moving.count(variable) && read.count(variable))
      found.push_back({variable, !doubtful.count(variable)});
  return found;
}

trees outermost_first(const trees &indices, tree body) {
  survey known(body, body);
  known.add(body);
  std::map<tree, int> votes;
  for (const access &each : known.accesses)
    for (const subscript &flat : each.subscripts)
      for (tree one : indices)
        for (tree other : indices)
          if (known.rank_of(flat, other) >= 0 &&
              known.rank_of(flat, one) > known.rank_of(flat, other)) {
            votes[one]++;
            votes[other]--;
          }
  trees sorted;
  for (tree index : indices)
    sorted.insert(std::find_if(sorted.begin(), sorted.end(),
                               [&votes, index](tree other) {
                                 return votes[other] < votes[index];
                               }),
                  index);
  return sorted;
}

} // namespace openacc
