/* What the link step has made of the program, on its way to the output. */
#ifndef HEDDLE_POLICY_PROGRAM_H
#define HEDDLE_POLICY_PROGRAM_H

#include "policy/apply/inputs.h"
#include "policy/decide/decide.h"
#include "policy/normalise/normalise.h"
#include "policy/prepare/libraries.h"
#include "policy/sequential/sequential.h"

/* A version of a region, and what is decided for it. */
struct planned {
  struct version code;
  LLVMValueRef function; /* in place of the code's, once it has inputs */
  struct scope *root;
  struct nest *nest;
  enum heddle_refill refills;
  struct decision decision;
  struct study study;
  struct list bins; /* of struct binned_array */
  struct list windows;
  struct list divisors;
  /* In the host module. It is filled in once the plans are complete. */
  LLVMValueRef menu_global;
};

struct region {
  const char *name; /* in the host table */
  const char *file;
  unsigned line;
  size_t number; /* among the regions of its file */
  uint32_t traits;
  uint32_t library;
  uint64_t checksum;
  struct options options;
  const struct observed *observed; /* as it was written */
  unsigned version_count;
  struct planned versions[MOST_VERSIONS]; /* the general one first */
  struct inputs inputs;
  unsigned variant_count;
  struct heddle_variant variants[MOST_VERSIONS * MOST_PLANS];
  struct heddle_plan *plans[MOST_VERSIONS * MOST_PLANS]; /* theirs */
  /* Such a kernel may be left as PTX until a run asks for it. */
  bool is_unlikely[MOST_VERSIONS * MOST_PLANS];
  LLVMValueRef configure; /* in the host module */
};

/* What one run of the link step works on; see policy/partition.c. */
enum part_kind { WHOLE_PROGRAM, FIRST_PART, OTHER_PART };

struct program {
  enum part_kind part;
  const char *runtime, *output;         /* folders */
  const char *architecture, *libdevice; /* of the GPU */
  LLVMModuleRef host, host_library;
  bool debug;
  bool is_secondary; /* of an image that another process makes */
  bool jit;          /* keep the IR for specialising */
  struct list regions;
  struct list variables;       /* of struct variable */
  struct map variable_numbers; /* from a global to its index, as a constant */
};

/* checksum.c: adds a version, with its plans, to the region's. */
void note_checksum(struct region *region, struct planned *version);

/* estimates.c: builds the region's configure function. */
void build_configure(struct program *program, struct region *region);

/* image.c */
void start_image(struct program *program, const char *library);

/* Makes the host module the one that is worked on, or the device's again. */
void swap_modules(struct program *program);
void write_image(struct program *program, const char *path);
/* For a program in parts, these three take its place. OWNERS has the number of
   each region's part, as a constant. The last reads what the others wrote. */
void write_outline(struct program *program, const struct list *owners,
                   const char *path);
void write_regions(struct program *program, const char *path);
void join_image(const char *outline, const char *folder);
/* In its place for a secondary process: adds the regions to the device module.
 */
void attach_regions(struct program *program);

#endif
