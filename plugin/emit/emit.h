/* Translates a unit's device code from GIMPLE to textual LLVM IR. */
#ifndef HEDDLE_EMIT_H
#define HEDDLE_EMIT_H

#include "plugin/gcc.h"

/* On a procedure that a do concurrent in another unit may call. */
#define TAG_PURE "heddle pure"

/* Marks a variable that is known to fit what is narrowed into it. */
#define TAG_EXACT "heddle exact"

/* Marks the function of a region with device(ancestor: 1). */
#define TAG_ANCESTOR "heddle ancestor"

struct emit_region {
  tree function;         /* the twin's outlined function */
  location_t location;   /* of the directive */
  const char *map_kinds; /* the value of HEDDLE_REGION_ATTRIBUTE */
  const char *name;      /* set by emit_unit: in the IR and the host table */
  bool shares_array;     /* it has HEDDLE_SHARES_ARRAY_ATTRIBUTE */
};

/* A declare-target variable that this unit defines, or a function or a virtual
   table whose host address the device may meet. */
struct emit_variable {
  tree decl;
  const char *name; /* in the IR and the host table */
  bool is_link;
  bool is_address = false; /* it is one of the latter */
};

/* The blocks of FUNCTION that give a declare-target VARIABLE its value. */
struct emit_initializer {
  tree variable;
  tree function;
  basic_block first;
  basic_block end; /* the one after them; null if they never finish */
};

struct emit_request {
  emit_region *regions;
  unsigned region_count;
  std::vector<emit_initializer> initializers; /* in the order that they run */
  const char *flags; /* the value of HEDDLE_FLAGS_ATTRIBUTE */
  tree twin_marker;  /* the function that returns true on the device, or null */
};

struct emit_result {
  const char *text; /* from HEDDLE_IR_HEADER on; null without device code */
  const emit_variable *variables;
  unsigned variable_count;
  bool only_constants; /* of use only to other units' device code */
};

/* Needs: lowered bodies with a CFG, as at PLUGIN_ALL_IPA_PASSES_START. Leaves
   them alone. What it returns lasts until the compiler exits. */
emit_result emit_unit(const emit_request &request);

#endif
