/* gfortran sizes an array from its last dimension alone, which is wrong for one
   that has gaps, is reversed or is transposed. So the run-time library gets the
   descriptor instead. */
#include "plugin/maps/maps.h"

#include "markers.h"

/* The start of gfortran's struct lang_type, whose header plugins do not get. */
struct array_type {
  int rank, corank, kind;
  tree lower[HEDDLE_HIGHEST_RANK], upper[HEDDLE_HIGHEST_RANK],
      stride[HEDDLE_HIGHEST_RANK];
};

static const array_type &array_type_of(tree type) {
  auto *array = reinterpret_cast<const array_type *>(TYPE_LANG_SPECIFIC(type));
  gcc_assert(IN_RANGE(array->rank, HEDDLE_ASSUMED_RANK, HEDDLE_HIGHEST_RANK));
  return *array;
}

/* GFC_DESCRIPTOR_TYPE_P */
bool is_descriptor(tree type) {
  return lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE &&
         TYPE_LANG_FLAG_1(type);
}

static tree field_named(tree type, const char *name) {
  tree field = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE;
  while (field && !(DECL_NAME(field) && id_equal(DECL_NAME(field), name)))
    field = DECL_CHAIN(field);
  return field;
}

bool is_class(tree type) {
  return lang_GNU_Fortran() && field_named(type, "_vptr");
}

tree member_named(tree object, const char *name) {
  tree field = field_named(TREE_TYPE(object), name);
  return field ? build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL)
               : NULL_TREE;
}

/* The type of an assumed-rank array has room for the highest. */
int rank_of(tree descriptor_type) {
  int rank = array_type_of(descriptor_type).rank;
  return rank == HEDDLE_HIGHEST_RANK ? HEDDLE_ASSUMED_RANK : rank;
}

tree size_of_holder(tree holder) {
  tree type = TREE_TYPE(holder);
  if (!is_descriptor(type) || rank_of(type) != HEDDLE_ASSUMED_RANK)
    return TYPE_SIZE_UNIT(type);
  tree rank = member_named(member_named(holder, "dtype"), "rank");
  return size_binop(
      PLUS_EXPR, size_int(sizeof(heddle_descriptor)),
      size_binop(MULT_EXPR, fold_convert(sizetype, rank),
                 size_int(sizeof heddle_descriptor::dimensions[0])));
}

tree element_type_of(tree descriptor_type) {
  tree array = TREE_TYPE(lang_hooks.decls.omp_array_data(
      build1(INDIRECT_REF, descriptor_type, null_pointer_node), true));
  return TREE_CODE(array) == ARRAY_TYPE ? TREE_TYPE(array) : array;
}

static bool is_first_member(tree object, bool (*has_kind)(tree)) {
  return TREE_CODE(object) == COMPONENT_REF &&
         has_kind(TREE_TYPE(TREE_OPERAND(object, 0))) &&
         int_byte_position(TREE_OPERAND(object, 1)) == 0;
}

static tree descriptor_of(tree pointer) {
  return pointer && is_first_member(pointer, is_descriptor)
             ? TREE_OPERAND(pointer, 0)
             : NULL_TREE;
}

tree holder_of(tree pointer) {
  tree descriptor = descriptor_of(pointer);
  tree data = descriptor ? descriptor : pointer;
  return is_first_member(data, is_class) ? TREE_OPERAND(data, 0) : descriptor;
}

bool is_allocatable(tree descriptor) {
  tree decl = TREE_CODE(descriptor) == COMPONENT_REF
                  ? TREE_OPERAND(descriptor, 1)
                  : root_of(descriptor);
  return DECL_P(decl) && lang_hooks.decls.omp_allocatable_p(decl);
}

/* Of a polymorphic object, or of one element. 0 if it is not allocated. */
static tree dynamic_size(tree container, tree pointer) {
  tree table = build_fold_indirect_ref(member_named(container, "_vptr"));
  tree size = fold_convert(sizetype, member_named(table, "_size"));
  if (tree length = member_named(container, "_len"))
    size = size_binop(
        MULT_EXPR, size,
        size_binop(MAX_EXPR, fold_convert(sizetype, length), size_one_node));
  return build3(COND_EXPR, sizetype, is_nonzero(pointer), size, size_zero_node);
}

/* A section of an array of constant size is a[(parm.data - &a) / 8]. */
static tree section_in(tree object) {
  tree found = NULL_TREE;
  if (TREE_CODE(object) == ARRAY_REF &&
      TREE_CODE(TREE_OPERAND(object, 1)) == TRUNC_DIV_EXPR)
    each_node(&TREE_OPERAND(object, 1), [&found](tree *node) {
      tree descriptor = descriptor_of(*node);
      if (!found && descriptor && VAR_P(descriptor) &&
          DECL_ARTIFICIAL(descriptor))
        found = descriptor;
    });
  return found;
}

std::vector<bounds> own_shape_of(tree pointer) {
  std::vector<bounds> shape;
  tree type = TREE_TYPE(TREE_TYPE(pointer));
  if (!lang_GNU_Fortran() || !DECL_P(pointer) ||
      TREE_CODE(type) != ARRAY_TYPE ||
      !TYPE_LANG_FLAG_2(type)) /* GFC_ARRAY_TYPE_P */
    return shape;
  const array_type &array = array_type_of(type);
  for (int i = 0; i < array.rank && !integer_onep(array.stride[0]); i++)
    shape.push_back({array.stride[i], array.lower[i], array.upper[i]});
  return shape;
}

std::vector<HOST_WIDE_INT> constant_strides_of(tree type) {
  std::vector<HOST_WIDE_INT> strides;
  if (!lang_GNU_Fortran() || !TYPE_LANG_FLAG_2(type))
    return strides;
  const array_type &array = array_type_of(type);
  for (int i = 0;
       i < array.rank && array.stride[i] && tree_fits_shwi_p(array.stride[i]) &&
       tree_to_shwi(array.stride[i]) > 0;
       i++)
    strides.push_back(tree_to_shwi(array.stride[i]));
  return strides;
}

void name_first_stride(tree variable) {
  if (!POINTER_TYPE_P(TREE_TYPE(variable)))
    return;
  std::vector<bounds> shape = own_shape_of(variable);
  if (!shape.empty() && shape[0].stride && VAR_P(shape[0].stride))
    DECL_NAME(shape[0].stride) = create_tmp_var_name(HEDDLE_FIRST_STRIDE_NAME);
}

tree describe(const construct &work, tree object, tree pointer, facts *known) {
  tree type = TREE_TYPE(object);
  tree own = INDIRECT_REF_P(object) ? bare(TREE_OPERAND(object, 0)) : NULL_TREE;
  tree holder = own && pointer && operand_equal_p(own, pointer)
                    ? holder_of(pointer)
                    : NULL_TREE;
  tree descriptor = own ? descriptor_of(own) : section_in(object);
  std::vector<bounds> shape = own ? own_shape_of(own) : std::vector<bounds>();
  if (descriptor) {
    type = element_type_of(TREE_TYPE(descriptor));
    known->flags |= HEDDLE_FACT_DESCRIBED;
    known->rank = rank_of(TREE_TYPE(descriptor));
    /* GCC 15 makes an array of deferred length one of single characters. */
    bool is_character =
        TREE_CODE(type) == INTEGER_TYPE && TYPE_STRING_FLAG(type);
    known->size = int_size_in_bytes(type) > 0 && !is_character
                      ? TYPE_SIZE_UNIT(type)
                      : NULL;
    known->descriptor = address_of(descriptor);
    if (!is_allocatable(descriptor) && known->rank != HEDDLE_ASSUMED_RANK)
      known->flags |= HEDDLE_FACT_SPANS;
  } else if (!shape.empty()) {
    type = TREE_TYPE(TREE_TYPE(TREE_TYPE(own)));
    known->flags |= HEDDLE_FACT_DESCRIBED;
    known->rank = (int)shape.size();
    known->size = TYPE_SIZE_UNIT(type);
    known->descriptor = new_descriptor(work, shape);
  }
  if (holder && is_class(TREE_TYPE(holder))) {
    known->flags = HEDDLE_FACT_DESCRIBED | HEDDLE_FACT_CLASS;
    known->size = dynamic_size(holder, pointer);
    known->descriptor = address_of(holder);
  }
  return type;
}

static tree optional_read_by(tree statement) {
  tree found = NULL_TREE;
  each_node(&statement, [&found](tree *node) {
    if (INDIRECT_REF_P(*node) && DECL_P(TREE_OPERAND(*node, 0)) &&
        omp_check_optional_argument(TREE_OPERAND(*node, 0), false))
      found = TREE_OPERAND(*node, 0);
  });
  return found;
}

/* gfortran finds a section of strings by the size that their type had on entry,
   which is before a deferred length is set. Null for any other ADDRESS. */
static tree with_current_length(tree address) {
  tree element = bare(address);
  if (TREE_CODE(element) != ADDR_EXPR ||
      TREE_CODE(element = TREE_OPERAND(element, 0)) != ARRAY_REF ||
      TREE_CODE(TREE_TYPE(element)) != ARRAY_TYPE)
    return NULL_TREE;
  tree domain = TYPE_DOMAIN(TREE_TYPE(element));
  tree length = domain ? TYPE_MAX_VALUE(domain) : NULL_TREE;
  if (!length || TREE_CONSTANT(length))
    return NULL_TREE;
  /* GCC 15 has the length in the index already. */
  tree index = bare(TREE_OPERAND(element, 1));
  bool is_scaled = false;
  for (int i = 0; TREE_CODE(index) == MULT_EXPR && i < 2; i++)
    is_scaled |= operand_equal_p(bare(TREE_OPERAND(index, i)), bare(length));
  tree size = size_binop(
      MULT_EXPR, is_scaled ? size_one_node : fold_convert(sizetype, length),
      TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(element))));
  tree offset = size_binop(MULT_EXPR, size,
                           fold_convert(sizetype, TREE_OPERAND(element, 1)));
  return fold_convert(
      TREE_TYPE(address),
      fold_build_pointer_plus(address_of(TREE_OPERAND(element, 0)), offset));
}

void mend_preparations(tree scope) {
  tree body = BIND_EXPR_BODY(scope);
  tree last = TREE_CODE(body) == STATEMENT_LIST ? expr_last(body) : NULL_TREE;
  if (!last || !is_target_construct(last))
    return;
  for (auto place = tsi_start(body); !tsi_one_before_end_p(place);
       tsi_next(&place)) {
    tree statement = tsi_stmt(place);
    if (TREE_CODE(statement) != MODIFY_EXPR)
      continue;
    tree result = TREE_OPERAND(statement, 0);
    tree value = TREE_OPERAND(statement, 1);
    tree variable = get_base_address(result);
    if (!chain_member(variable, BIND_EXPR_VARS(scope)) ||
        !DECL_ARTIFICIAL(variable))
      continue;
    /* A section copies its array's span, which only a pointer is sure to have.
     */
    if (TREE_CODE(value) == COMPONENT_REF &&
        is_descriptor(TREE_TYPE(TREE_OPERAND(value, 0))) &&
        id_equal(DECL_NAME(TREE_OPERAND(value, 1)), "span") &&
        is_allocatable(TREE_OPERAND(value, 0)))
      TREE_OPERAND(statement, 1) = build_zero_cst(TREE_TYPE(value));
    if (tree address = with_current_length(value))
      TREE_OPERAND(statement, 1) = address;
    /* target update reads the bounds of an argument that may be absent. */
    tree optional = optional_read_by(value);
    if (optional && TREE_CODE(last) == OMP_TARGET_UPDATE)
      TREE_OPERAND(statement, 1) =
          build3(COND_EXPR, TREE_TYPE(result), is_nonzero(optional),
                 TREE_OPERAND(statement, 1), build_zero_cst(TREE_TYPE(result)));
  }
}
