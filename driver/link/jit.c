/* heddle-jit sm_NN|emulator KERNEL WORD...: the run-time library runs this to
   specialise a kernel. The input is an image's IR. The output is the names of
   the variables that the code needs, a NUL, and the code with a NUL after it;
   or why there can be none, and a NUL.

   heddle-jit ptxas ARGUMENT... runs that, wherever it is. */
#include "driver/link/modules.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void put(struct bytes bytes) {
  if (!bytes.data || fwrite(bytes.data, bytes.size + 1, 1, stdout) != 1 ||
      fflush(stdout) != 0)
    fail("cannot write the kernel: %s", strerror(errno));
}

int main(int argc, char **argv) {
  if (argc < 3)
    fail("heddle-jit is part of -fheddle-jit, and cannot be run by itself");
  if (strcmp(argv[1], "ptxas") == 0) {
    if (!find_ptxas())
      fail("cannot find ptxas; " CUDA_CURE);
    struct list command = WORDS(find_ptxas());
    append_all(&command, words_from((const char *const *)argv + 2));
    become(command);
  }
  find_llc(); /* says so, if LLVM is absent */
  const char *scratch = make_scratch(temporary_folder());
  if (!scratch)
    fail("cannot write in %s: %s", temporary_folder(), strerror(errno));
  write_file(text("%s/kept.bc", scratch), read_file("/proc/self/fd/0"));
  struct list command =
      WORDS(find_tool("heddle-lower"), "--specialise", scratch);
  append_all(&command, words_from((const char *const *)argv + 1));
  if (!run(command, NULL))
    return 1;
  struct bytes refusal = read_file(text("%s/refusal", scratch));
  if (refusal.data) {
    put(refusal);
    return 0;
  }
  const char *digits = after(argv[1], "sm_");
  struct bytes code = read_file(
      compile_kernel(scratch, digits ? strtoul(digits, NULL, 10) : 0));
  put(read_file(text("%s/links", scratch)));
  put(code);
  return 0;
}
