#include "driver/options.h"

#include "driver/heddle-flags.h"

#include <fnmatch.h>
#include <string.h>

#define ARCHITECTURES "75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121"

/* The state of -foffload= before a target is named, and after "default". */
enum { TARGETS_UNSET = 4 };

/* GCC options whose separate value could be mistaken for an option. */
static const char *const takes_value[] = {
    "-o",  "-Xlinker", "-Xassembler", "-Xpreprocessor", "-MF",
    "-MT", "-MQ",      "-dumpbase",   "-dumpdir",       NULL};

/* What stock GCC's nvptx back end needs or allows, and Heddle does anyway or
   may leave undone. */
static const char *const harmless_patterns[] = {
    "-l*",
    "-L*",
    "-O*",
    "-g*",
    "-W*",
    "-m64",
    "-mgomp",
    "-mptx=*",
    "-msoft-stack*",
    "-muniform-simt",
    "-fcf-protection*",
    "-fno-stack-protector",
    "-ffast-math",
    "-fno-math-errno",
};

#define NAME_THE_GPU "write -foffload-options=-march=sm_NN"
#define REQUIRE_SHARING                                                        \
  "map the data, or put 'omp requires unified_shared_memory' in each source, " \
  "which needs GCC 13 or later"

/* Those of Clang, and of NVIDIA's and Intel's compilers. The first match
 * counts.
 */
static const struct {
  const char *pattern, *advice;
} foreign_options[] = {
    {"-acc?(=*)", "write -fopenacc"},
    {"-stdpar=*", "write -stdpar=gpu, or leave it out to stay on the host"},
    {"-fopenmp-targets=*", "write -foffload=nvptx"},
    {"-mp=multicore*", "write -fopenmp -foffload=disable"},
    {"@(-mp?(=*)|-fopenmp=*|-qopenmp|-fiopenmp|-target=gpu)", "write -fopenmp"},
    {"@(-gpu=*@(managed|unified)*|-fopenmp-force-usm)", REQUIRE_SHARING},
    {"@(--offload-arch=*|-Xopenmp-target*|-gpu=?(*,)@(cc|sm_)*)", NAME_THE_GPU},
    {"-gpu=*fastmath*", "write -ffast-math"},
    {"-gpu=*@(lineinfo|debug)*", "write -g"},
    {"-fopenmp-offload-mandatory", "set OMP_TARGET_OFFLOAD=MANDATORY"},
    {"@(-gpu=*|-fopenmp-@(version=*|cuda-mode|assume-*))", "leave it out"},
    {"@(-Rpass*|-Minfo*)", "write -fopt-info-omp"},
};

/* Older architectures than Heddle's oldest are let through, because Makefiles
   written for stock GCC name them as a lower bound. */
static unsigned parse_architecture(const char *name) {
  const char *digits = after(lower_case(name), "sm_");
  long number = digits ? number_up_to(digits, LAST_ARCHITECTURE) : 0;
  if (number < 30 || (number >= HEDDLE_OLDEST_ARCHITECTURE &&
                      !is_listed(digits, ARCHITECTURES)))
    fail("unknown GPU architecture '%s'; use sm_NN, where NN is one "
         "of " ARCHITECTURES,
         name);
  return number;
}

/* As with any of GCC's -march options, the last one wins. */
static void parse_architectures(struct options *options, const char *value) {
  options->architectures = (struct architectures){0};
  struct list names = split(value, ",");
  FOR_EACH (const char *, name, names)
    options->architectures.has[parse_architecture(name)] = true;
}

unsigned next_architecture(const struct architectures *set, unsigned number) {
  while (++number <= LAST_ARCHITECTURE)
    if (set->has[number])
      return number;
  return 0;
}

static bool is_harmless(const char *option) {
  for (size_t i = 0; i < LENGTH(harmless_patterns); i++)
    if (fnmatch(harmless_patterns[i], option, 0) == 0)
      return true;
  return false;
}

/* Notes an option that means the same to GCC and to Heddle. */
static bool parse_shared_option(struct options *options, const char *option) {
  if (IS_ONE_OF(option, "-v", "--verbose"))
    options->verbose = true;
  else if (after(option, "-save-temps") || after(option, "--save-temps"))
    options->save_temps = true;
  else if (fnmatch("-fopt-info*-omp*", split(option, "=").items[0], 0) == 0)
    APPEND(&options->device_flags, "-fopt-info-omp");
  else
    return false;
  return true;
}

/* The tuning file is the driver's own business, and its name keeps its case. */
static void parse_heddle_flag(struct options *options, const char *option) {
  const char *normal = check_heddle_flag(option);
  if (after(normal, TUNING_FLAG))
    options->tuning_file = option + strlen(TUNING_FLAG);
  else
    APPEND(&options->device_flags, normal);
}

static void parse_device_option(struct options *options, const char *option) {
  if (after(option, "-march=") || after(option, "-misa=") ||
      after(option, "-march-map="))
    parse_architectures(options, strchr(option, '=') + 1);
  else if (after(option, "-fheddle-"))
    parse_heddle_flag(options, option);
  else if (IS_ONE_OF(option, "-g", "-g1", "-g2", "-g3"))
    APPEND(&options->device_flags, "-g");
  else if (*option != '-')
    fail("'%s' is not an option; write -foffload-options=[TARGET=]-OPTION",
         option);
  else if (!parse_shared_option(options, option) && !is_harmless(option))
    APPEND(&options->ignored, option);
}

static unsigned parse_target(const char *name) {
  if (IS_ONE_OF(lower_case(name), "nvptx", "nvptx-none"))
    return TARGET_NVPTX;
  if (IS_ONE_OF(lower_case(name), "emulator"))
    return TARGET_EMULATOR;
  fail("unknown offload target '%s'; the valid ones are nvptx, nvptx-none, "
       "emulator, default and disable",
       name);
}

/* A Makefile for stock GCC may name this beside ours. */
static bool is_amd(const char *name) {
  return after(lower_case(name), "amdgcn");
}

static bool names_our_target(struct list names) {
  unsigned targets = 0;
  FOR_EACH (const char *, name, names)
    if (!is_amd(name))
      targets |= parse_target(name);
  return targets != 0;
}

static void select_targets(struct options *options, struct list names) {
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    if (IS_ONE_OF(lower_case(name), "disable")) {
      options->targets = 0;
      return;
    }
    if (IS_ONE_OF(lower_case(name), "default"))
      options->targets = TARGETS_UNSET;
    else if (!is_amd(name) || !names_our_target(names))
      options->targets =
          (options->targets & ~TARGETS_UNSET) | parse_target(name);
  }
}

/* VALUE is OPTIONS, TARGETS=OPTIONS or, if it SELECTS targets, TARGETS. */
static void parse_offload(struct options *options, const char *value,
                          bool selects) {
  if (*value != '-') {
    const char *end = strchrnul(value, '=');
    struct list names = split(text("%.*s", (int)(end - value), value), ",");
    if (selects)
      select_targets(options, names);
    else if (!*end)
      fail("'-foffload-options=%s' has no options; write "
           "-foffload-options=[TARGET=]-OPTION",
           value);
    if (!*end || !names_our_target(names))
      return;
    value = end + 1;
  }
  struct list words = split(value, " \t\r\n");
  FOR_EACH (const char *, word, words)
    if (*word)
      parse_device_option(options, word);
}

static void refuse_foreign_option(const char *option) {
  for (size_t i = 0; i < LENGTH(foreign_options); i++)
    if (fnmatch(foreign_options[i].pattern, option, FNM_EXTMATCH) == 0)
      fail("'%s' is another compiler's option; with Heddle, %s", option,
           foreign_options[i].advice);
}

/* Takes an option that GCC must not see. */
static bool parse_own_option(struct options *options, const char *option) {
  const char *value;
  if ((value = after(option, "-foffload=")))
    parse_offload(options, value, true);
  else if ((value = after(option, "-foffload-options=")))
    parse_offload(options, value, false);
  else if (after(option, "-fheddle-"))
    parse_heddle_flag(options, option);
  else if (IS_ONE_OF(option, "-stdpar", "-stdpar=gpu"))
    options->stdpar = true;
  else
    return false;
  return true;
}

/* Notes an option of GCC's that says what is being built. */
static bool parse_gcc_option(struct options *options, const char *option) {
  if (IS_ONE_OF(option, "-fopenmp", "--openmp", "-fno-openmp"))
    options->openmp = !after(option, "-fno-");
  else if (IS_ONE_OF(option, "-fopenacc", "-fno-openacc"))
    options->openacc = !after(option, "-fno-");
  else if (IS_ONE_OF(option, "-shared", "--shared"))
    options->shared = true;
  else if (IS_ONE_OF(option, "-static", "--static", "-static-pie"))
    options->is_static = true;
  else
    return parse_shared_option(options, option);
  return true;
}

struct options parse_options(struct list arguments) {
  struct options options = {.targets = TARGETS_UNSET};
  for (size_t i = 0; i < arguments.count; i++) {
    const char *argument = arguments.items[i];
    if (parse_own_option(&options, argument)) {
      APPEND(&options.ours, argument);
      continue;
    }
    refuse_foreign_option(argument);
    APPEND(&options.for_gcc, argument);
    if (parse_gcc_option(&options, argument))
      APPEND(&options.ours, argument);
    else if (is_one_of(argument, words_from(takes_value)))
      APPEND(&options.for_gcc, list_at(&arguments, ++i));
  }
  options.names_targets = options.targets != TARGETS_UNSET;
  if (!options.names_targets)
    options.targets = TARGET_NVPTX;
  return options;
}
