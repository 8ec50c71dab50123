/* The heddle command. */
#include "driver/configured.h"
#include "locate.h"
#include "process.h"

#include <errno.h>
#include <string.h>

static const char help[] =
    "Usage: heddle COMMAND\n"
    "Heddle is an OpenMP offloading back end for GCC and NVIDIA GPUs.\n"
    "\n"
    "  env           print shell code that puts Heddle behind gcc, g++,\n"
    "                gfortran, cc and c++:  eval \"$(heddle env)\"\n"
    "  which PART    print the path of llc, ptxas or libdevice\n"
    "  --help        print this text\n"
    "  --version     print the version\n"
    "\n"
    "heddle-gcc, heddle-g++ and heddle-gfortran take GCC's options, and:\n"
    "  -foffload=TARGETS      nvptx (the default), emulator, both with a\n"
    "                         comma, or disable\n"
    "  -foffload-options=-march=sm_NN\n"
    "                         the GPU architecture (default: any from sm_75)\n"
    "  -fheddle-scheme=NAME   auto, serial, if-master, busy-wait, split or\n"
    "                         dynamic\n"
    "  -fheddle-width=N       the threads in a team\n"
    "  -fheddle-coarsen=N     the iterations for each thread\n"
    "  -fopt-info-omp         say how each region is mapped to the device\n"
    "  -save-temps            keep the device's .ll and .ptx files\n";

static void print_environment(void) {
  const char *root = find_root();
  if (strchr(root, ':'))
    fail("%s has a colon in its name and cannot go on PATH; move it", root);
  const char *programs = text("%s/bin", root);
  struct list path = split(path_without_shims(), ":"), result = {0};
  APPEND(&result, text("%s" SHIMS_FOLDER, root));
  if (!is_one_of(programs, path))
    APPEND(&result, programs);
  append_all(&result, path);
  printf("export PATH=%s\n", shell_quote(join(result, ":")));
}

static void print_part(const char *part) {
  const char *path;
  if (strcmp(part, "llc") == 0)
    path = find_llc();
  else if (strcmp(part, "ptxas") == 0)
    path = find_ptxas();
  else if (strcmp(part, "libdevice") == 0)
    path = find_libdevice();
  else
    fail("unknown part '%s'; the parts are llc, ptxas and libdevice", part);
  if (!path)
    fail("cannot find %s; set CUDA_HOME to a CUDA toolkit, or run Heddle's "
         "quickstart script, which installs it",
         part);
  puts(path);
}

int main(int argc, char **argv) {
  if (argc == 2 && IS_ONE_OF(argv[1], "--help", "-h", "help"))
    fputs(help, stdout);
  else if (argc == 2 && strcmp(argv[1], "--version") == 0)
    puts(PACKAGE_STRING ", for GCC " CONFIGURED_GCC_VERSION);
  else if (argc == 2 && strcmp(argv[1], "env") == 0)
    print_environment();
  else if (argc == 3 && strcmp(argv[1], "which") == 0)
    print_part(argv[2]);
  else
    fail("usage: heddle env | which PART | --help | --version");
  if (fflush(stdout) != 0)
    fail("cannot write the output: %s", strerror(errno));
  return 0;
}
