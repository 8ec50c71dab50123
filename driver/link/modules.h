/* From IR to the code of a device's modules, in one folder. */
#ifndef HEDDLE_DRIVER_MODULES_H
#define HEDDLE_DRIVER_MODULES_H

#include "driver/options.h"

/* Gets machine code when no architecture is named. */
enum { USUAL_ARCHITECTURE = 90 };

/* Holds ptxas's messages, if it could not assemble for that architecture. */
#define REFUSAL_FILE "refusal"

struct build {
  const struct options *options;
  const char *output;    /* for messages */
  unsigned architecture; /* of the PTX */
  struct list tools;     /* for the cache: how the code is made */
};

struct build start_build(const struct options *options, const char *output,
                         unsigned architecture);

/* For a command that no user's error can make fail. */
void require_step(const struct build *build, struct list command);

/* The action of a job. It runs heddle-lower on the files in the folder, and
   compiles the IR that this leaves there. include/parts.h has the names. For
   each module it gives "ptx", "sm_NN.cubin" and "emulator.so"; and for the
   image, "image.o". */
struct lowering {
  const struct build *build;
  const char *folder;
  const char *mode;  /* an option of heddle-lower, or null */
  const char *input; /* a file in the folder */
};
void lower_folder(const void *lowering);

/* The lowest architecture above NUMBER that gets machine code, or 0. */
unsigned next_assembled(const struct build *build, unsigned number);
bool launches_kernels(const char *ptx_path);

/* Compiles the nvptx.ll in FOLDER, or with no ARCHITECTURE the emulator.ll.
   Returns the path of the code. */
const char *compile_kernel(const char *folder, unsigned architecture);

#endif
