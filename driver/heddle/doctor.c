/* heddle doctor: tries each thing that offloading needs. A check prints what it
   found, or fails with the cure, in a process of its own. */
#include "driver/compiler.h"
#include "driver/heddle/commands.h"
#include "driver/link/cache.h"
#include "driver/link/libraries.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *scratch;

/* The cube root comes from libdevice. */
static const char c_program[] =
    "#include <omp.h>\n"
    "int main(void) {\n"
    "  double sum = 0;\n"
    "#pragma omp target teams distribute parallel for reduction(+ : sum)\n"
    "  for (int i = 0; i < 1000; i++)\n"
    "    sum += omp_is_initial_device() ? 0 : __builtin_cbrt(1.0 * i * i * "
    "i);\n"
    "  return __builtin_fabs(sum - 499500) > 1e-3;\n"
    "}\n";
static const char fortran_program[] = "!$omp target\n"
                                      "x = 1\n"
                                      "!$omp end target\n"
                                      "end\n";

static const struct {
  const char *wrapper, *source, *program;
} samples[LANGUAGES] = {
    [LANGUAGE_C] = {"heddle-gcc", "sample.c", c_program},
    [LANGUAGE_CXX] = {"heddle-g++", "sample.cc", c_program},
    [LANGUAGE_FORTRAN] = {"heddle-gfortran", "sample.f90", fortran_program}};

static const char *in_scratch(const char *name) {
  return text("%s/%s", scratch, name);
}

static const char *wrapper_for(enum language language) {
  return text("%s/bin/%s", find_root(), samples[language].wrapper);
}

static const char *object_for(enum language language) {
  return text("%s.o", in_scratch(samples[language].source));
}

/* What COMMAND prints. If it fails, that is the check's verdict. */
static const char *output_of(struct list command) {
  struct bytes output;
  if (run(command, &output))
    return output.data;
  if (!output.size)
    fail("%s failed; install Heddle again", program_of(command));
  fputs(output.data, stderr);
  exit(1);
}

static void check_compiler(enum language language) {
  const char *source = in_scratch(samples[language].source);
  char *program = text("%s", samples[language].program);
  write_file(source, (struct bytes){program, strlen(program)});
  output_of(WORDS(wrapper_for(language), "-O2", "-fopenmp", "-c", source, "-o",
                  object_for(language)));
  const char *compiler = find_compiler(language);
  printf("GCC %s, %s", version_of(compiler), compiler);
}

static void check_c(void) { check_compiler(LANGUAGE_C); }
static void check_cxx(void) { check_compiler(LANGUAGE_CXX); }
static void check_fortran(void) { check_compiler(LANGUAGE_FORTRAN); }

static void check_llvm(void) {
  const char *llc = find_llc();
  const char *about = output_of(WORDS(llc, "--version"));
  const char *version = strstr(about, "version 22.");
  if (!version || !strstr(about, "nvptx64"))
    fail("%s is not LLVM 22 with the NVPTX target; install that (apt install "
         "llvm-22), or set HEDDLE_LLC to its llc",
         llc);
  printf("%.*s, %s", (int)strcspn(version, "\n"), version, llc);
}

static void check_libdevice(void) {
  const char *libdevice = find_libdevice();
  if (!libdevice)
    fail("it is missing, and GPU code that calls the maths library needs "
         "it; " CUDA_CURE);
  fputs(libdevice, stdout);
}

static void check_ptxas(void) {
  const char *ptxas = find_ptxas();
  if (!ptxas)
    fail("it is missing, so the driver compiles GPU code at each program's "
         "first run; " CUDA_CURE);
  output_of(WORDS(ptxas, "--version"));
  fputs(ptxas, stdout);
}

static void check_libgomp(void) {
  const char *own = part_of(find_compiler(LANGUAGE_C), "file", "libgomp.so");
  if (!own)
    fail("GCC has no libgomp; install it (apt install libgomp1)");
  const char *other = chosen_libgomp();
  printf("%s%s", realpath(other ? other : own, NULL),
         other ? ", in place of the compiler's own" : "");
}

static void run_sample(const char *target, const char *device) {
  const char *program = in_scratch(device);
  setenv(CACHE_VARIABLE, "0", 1); /* Each tool has to run. */
  output_of(WORDS(wrapper_for(LANGUAGE_C), "-fopenmp",
                  text("-foffload=%s", target), object_for(LANGUAGE_C), "-lm",
                  "-o", program));
  setenv("HEDDLE_DEVICE", device, 1);
  struct bytes output;
  if (!run(WORDS(program), &output)) {
    fputs(output.size ? output.data
                      : "the kernel ran on the host, or gave a wrong sum; "
                        "check OMP_TARGET_OFFLOAD and OMP_DEFAULT_DEVICE",
          stderr);
    exit(1);
  }
  fputs("a kernel gave the right answer", stdout);
}

static void check_emulator(void) { run_sample("emulator", "emulator"); }
static void check_gpu(void) { run_sample("nvptx", "gpu"); }

/* If this finds none, the GPU's own check says why. */
static void print_gpus(void *driver) {
  int (*start)(unsigned) = dlsym(driver, "cuInit");
  int (*get)(int *, int) = dlsym(driver, "cuDeviceGet");
  int (*get_name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
  if (!start || !get || !get_name || start(0) != 0)
    return;
  char name[256];
  for (int number = 0, gpu; get(&gpu, number) == 0; number++)
    if (get_name(name, sizeof name, gpu) == 0)
      printf("\ngpu%d is %s", number, name);
}

static void check_driver(void) {
  /* The first whose compiler reads PTX 7.3. */
  enum { OLDEST_DRIVER = 11030 };
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!driver)
    fail("%s; install NVIDIA's driver, or build with -foffload=emulator on a "
         "machine with no GPU",
         dlerror());
  int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
  int version = 0;
  if (!get_version || get_version(&version) != 0 || version < OLDEST_DRIVER)
    fail("libcuda.so.1 is a stub, or older than CUDA 11.3; update NVIDIA's "
         "driver, and keep CUDA's stubs folder out of LD_LIBRARY_PATH");
  printf("for CUDA %d.%d", version / 1000, version % 1000 / 10);
  print_gpus(driver);
}

enum need { OPTIONAL, REQUIRED };
static unsigned problems;

/* Prints a line for the check, and returns whether it passed. */
static bool examine(const char *name, void (*check)(void), enum need need) {
  struct bytes output;
  bool passed = run_apart(check, name, &output);
  const char *finding = after(output.data, "heddle: error: ");
  struct list lines = split(finding ? finding : output.data, "\n");
  lines.count -= ends_with(output.data, "\n");
  const char *failure = need == REQUIRED ? "PROBLEM" : "note";
  printf("%-8s%-11s%s\n", passed ? "ok" : failure, name,
         join(lines, text("\n%19s", "")));
  problems += !passed && need == REQUIRED;
  return passed;
}

int doctor(struct list arguments) {
  if (arguments.count)
    fail("usage: heddle doctor");
  scratch = make_scratch(temporary_folder());
  if (!scratch)
    fail("cannot write in %s: %s; set TMPDIR to another folder",
         temporary_folder(), strerror(errno));
  const char *device = setting("HEDDLE_DEVICE");
  bool wants_gpu = device && strcasestr(device, "gpu");

  bool can_link = examine("C", check_c, REQUIRED);
  examine("C++", check_cxx, OPTIONAL);
  examine("Fortran", check_fortran, OPTIONAL);
  can_link &= examine("LLVM", check_llvm, REQUIRED);
  can_link &= examine("libgomp", check_libgomp, REQUIRED);
  bool has_maths = examine("libdevice", check_libdevice, REQUIRED);
  examine("ptxas", check_ptxas, OPTIONAL);
  if (can_link)
    examine("emulator", check_emulator, REQUIRED);
  bool has_driver =
      examine("driver", check_driver, wants_gpu ? REQUIRED : OPTIONAL);
  if (can_link && has_maths && has_driver)
    examine("GPU", check_gpu, REQUIRED);

  if (problems)
    printf("\n%u problem%s to cure.\n", problems, problems == 1 ? "" : "s");
  else if (has_driver)
    puts("\nHeddle is ready to offload to the GPU.");
  else
    puts("\nHeddle can build for GPUs here, but runs only on the emulator.");
  return problems != 0;
}
