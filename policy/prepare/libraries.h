/* The output of the link and its shared libraries, and what it takes from them.
   See docs/shared-libraries.md. */
#ifndef HEDDLE_POLICY_LIBRARIES_H
#define HEDDLE_POLICY_LIBRARIES_H

#include "include/libraries.h"
#include "policy/ir/ir.h"

struct library {
  const char *name;
  const char *path; /* of its units */
  uint32_t number;  /* 0 for the output */
  unsigned traits;
  bool is_shared; /* only the output may be an executable */
  bool has_image, is_dropped;
  bool is_needed, is_adopted;
  void *symbols; /* a search tree of the lines that name them */
  /* The checksums of its units, and of those that the output has copied from,
     as constants. */
  struct set units, copied_units;
  struct list overridden; /* the names of functions that another defines too */
};

/* libraries.c */

extern struct list libraries; /* the output is the first */

/* Reads what the driver has left in FOLDER, which may be null. */
void read_libraries(const char *folder);
/* Needs: prepare. Gives: the output's traits, and the driver's answer. */
void write_outcome(const char *folder);

/* What a symbol of the neutral IR is called on the host. */
const char *host_symbol(const char *name);
/* How LIBRARY lists the host's namesake of GLOBAL; 0 if it does not. */
enum library_line listing_of(LLVMValueRef global,
                             const struct library *library);
bool is_exported(LLVMValueRef global, const struct library *library);
/* Whether it is a declaration that a later link may have a definition for. */
bool is_unresolved(LLVMValueRef global);

/* How these functions and constants use pointers to functions. */
unsigned pointer_traits(const struct list *values);

/* gather.c: links the units in the file. Null if there are none. */
LLVMModuleRef read_units(const char *path, struct library *library);

/* import.c */

/* Says on each of UNIT's definitions where it is from. */
void label_unit(LLVMModuleRef unit, struct library *library, uint32_t checksum);
struct library *home_of(LLVMValueRef global);
void forget_home(LLVMValueRef global);
/* What its own library calls it. */
const char *name_at_home(LLVMValueRef global);

/* Links the libraries' units into ir.module, if the output can need any.
   Returns whether it has. */
bool import_libraries(void);

/* Whether its regions require unified_shared_memory or self_maps. */
bool shares_memory(void);
#define SHARING_FLAG "heddle_shares_memory"

/* Whether the image must have it, though no code may use it. */
bool must_be_kept(LLVMValueRef global);

/* Of struct heddle_constant. */
extern struct list copied_constants;

/* variables.c */

/* Of the variables that the host looks up. */
#define VARIABLE_PREFIX "heddle_variable_"

struct variable {
  struct heddle_variable entry;
  const char *name; /* in the module, until it is numbered */
};

bool is_type_table(LLVMValueRef global);
/* Whether every image that uses the definition must use the same object. */
bool is_one_object(LLVMValueRef global);
/* Whether only its library has that. */
bool is_imported(LLVMValueRef global);
/* Whether the code finds it through the table of bindings. */
bool is_bound(LLVMValueRef global);

/* Makes constants of UNIT's own variables that nothing can change. */
void find_constants(LLVMModuleRef unit);

/* Lists those of the USED variables that other images may use too. OWN are the
   ones that the output would use without the regions that it has adopted. */
void share_variables(const struct set *used, const struct set *own,
                     bool calls_pointers);

/* Makes them last until they are numbered, so that two processes agree. */
void hold_shared_variables(void);

/* Gives the image's variables their symbols, and returns them. NUMBERS gets
   each global's index, as a constant. */
struct list number_variables(struct map *numbers);

#endif
