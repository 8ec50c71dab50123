#include "options.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define SCHEMES "auto, serial, if-master, busy-wait, split, dynamic"
#define ARCHITECTURES "75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121"

enum { WIDEST_TEAM = 1024, MOST_COARSENING = 64 };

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

static char *lower_case(const char *string) {
  char *copy = text("%s", string);
  for (char *c = copy; *c; c++)
    *c = (char)tolower((unsigned char)*c);
  return copy;
}

static bool is_listed(const char *word, const char *list) {
  return *word && is_one_of(word, split(list, ", "));
}

/* 0 unless TEXT is a decimal number from 1 to MOST. */
static unsigned number_up_to(const char *string, unsigned most) {
  char *end;
  unsigned long number = strtoul(string, &end, 10);
  return isdigit((unsigned char)*string) && !*end && number <= most ? number
                                                                    : 0;
}

static void parse_heddle_flag(struct options *options, const char *flag) {
  const char *value;
  if ((value = after(flag, "-fheddle-scheme="))) {
    if (!is_listed(lower_case(value), SCHEMES))
      fail("unknown scheme in '%s'; the schemes are " SCHEMES, flag);
  } else if ((value = after(flag, "-fheddle-width="))) {
    unsigned width = number_up_to(value, WIDEST_TEAM);
    if (__builtin_popcount(width) != 1)
      fail("'%s': the width must be a power of two from 1 to %d", flag,
           WIDEST_TEAM);
  } else if ((value = after(flag, "-fheddle-coarsen="))) {
    if (!number_up_to(value, MOST_COARSENING))
      fail("'%s': the factor must be a number from 1 to %d", flag,
           MOST_COARSENING);
  } else {
    fail("unknown option '%s'; the valid ones are -fheddle-scheme=NAME, "
         "-fheddle-width=N and -fheddle-coarsen=N",
         flag);
  }
  APPEND(&options->device_flags, lower_case(flag));
}

/* Older architectures than Heddle's oldest are let through, because Makefiles
   written for stock GCC name them as a lower bound. */
static unsigned parse_architecture(const char *name) {
  const char *digits = after(lower_case(name), "sm_");
  unsigned number = digits ? number_up_to(digits, 999) : 0;
  if (number < 30 ||
      (number >= OLDEST_ARCHITECTURE && !is_listed(digits, ARCHITECTURES)))
    fail("unknown GPU architecture '%s'; use sm_NN, where NN is one "
         "of " ARCHITECTURES,
         name);
  return number;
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

static void parse_device_option(struct options *options, const char *option) {
  if (after(option, "-march=") || after(option, "-misa=") ||
      after(option, "-march-map="))
    options->architecture = parse_architecture(strchr(option, '=') + 1);
  else if (after(option, "-fheddle-"))
    parse_heddle_flag(options, option);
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

static void select_targets(struct options *options, struct list names) {
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    if (IS_ONE_OF(lower_case(name), "disable")) {
      options->targets = 0;
      return;
    }
    if (IS_ONE_OF(lower_case(name), "default"))
      options->targets = TARGETS_UNSET;
    else
      options->targets =
          (options->targets & ~TARGETS_UNSET) | parse_target(name);
  }
}

static bool names_our_target(struct list names) {
  unsigned targets = 0;
  for (size_t i = 0; i < names.count; i++)
    if (!after(names.items[i], "amdgcn"))
      targets |= parse_target(names.items[i]);
  return targets != 0;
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

/* Takes an option that GCC must not see. */
static bool parse_own_option(struct options *options, const char *option) {
  const char *value;
  if ((value = after(option, "-foffload=")))
    parse_offload(options, value, true);
  else if ((value = after(option, "-foffload-options=")))
    parse_offload(options, value, false);
  else if (after(option, "-fheddle-"))
    parse_heddle_flag(options, option);
  else
    return false;
  return true;
}

/* Notes an option of GCC's that says what is being built. */
static bool parse_gcc_option(struct options *options, const char *option) {
  if (IS_ONE_OF(option, "-fopenmp", "--openmp", "-fno-openmp"))
    options->openmp = !after(option, "-fno-");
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
    APPEND(&options.for_gcc, argument);
    if (parse_gcc_option(&options, argument))
      APPEND(&options.ours, argument);
    else if (is_one_of(argument, words_from(takes_value)))
      APPEND(&options.for_gcc, list_at(&arguments, ++i));
  }
  if (options.targets == TARGETS_UNSET)
    options.targets = TARGET_NVPTX;
  return options;
}
