#include "driver/heddle-flags.h"

#include "driver/words.h"

#include <stdio.h>
#include <string.h>

/* One that has a value takes one of its CHOICES, or else a number. */
static const struct flag {
  const char *synopsis, *purpose, *choices;
  long least, most;
  bool is_power_of_two;
  bool is_checked_later; /* it names a pass or a file */
} flags[] = {
    {"-fheddle-scheme=NAME", "force a scheme where it is legal",
     .choices = "auto, serial, if-master, busy-wait, split, dynamic"},
    {"-fheddle-width=N", "force the threads in a team", .least = 1,
     .most = 1024, .is_power_of_two = true},
    {"-fheddle-coarsen=N", "force the iterations for each thread", .least = 1,
     .most = 64},
    {"-fheddle-check", "check memory and races, on the emulator alone",
     .choices = NULL},
    {"-fheddle-recursion=NAME", "recurse by calls, or on an explicit stack",
     .choices = "auto, native, explicit"},
    {"-fheddle-select-limit=N", "the longest arm of a branch to make a select",
     .most = 1024},
    {"-fheddle-jit", .purpose = "specialise hot kernels at run time"},
    {"-fheddle-partition=NAME",
     "how to divide the regions among the link's jobs",
     .choices = "balanced, one, max"},
    {"-fheddle-lazy", .purpose = "assemble only one kernel for each region"},
    {"-fheddle-tuning=FILE", "launch as 'heddle tune' has found best",
     .is_checked_later = true},
    {"-fheddle-skip=PASS", "leave out a pass of the link step",
     .is_checked_later = true},
    {"-fheddle-dump=PASS", "print the IR after one", .is_checked_later = true},
    {"-fheddle-verify", .purpose = "check the IR after each"},
};

static void check_value(const struct flag *flag, const char *given,
                        const char *value) {
  if (flag->choices) {
    const char *noun = split(after(flag->synopsis, "-fheddle-"), "=").items[0];
    if (!is_listed(lower_case(value), flag->choices))
      fail("unknown %s in '%s'; the valid ones are %s", noun, given,
           flag->choices);
    return;
  }
  long number = number_up_to(value, flag->most);
  if (number < flag->least ||
      (flag->is_power_of_two && __builtin_popcountl(number) != 1))
    fail("'%s': the value must be a %s from %ld to %ld", given,
         flag->is_power_of_two ? "power of two" : "number", flag->least,
         flag->most);
}

const char *check_heddle_flag(const char *given) {
  const char *normal = lower_case(given);
  struct list synopses = {0};
  for (const struct flag *flag = flags; flag < flags + LENGTH(flags); flag++) {
    size_t length = strcspn(flag->synopsis, "=");
    if (strncmp(normal, flag->synopsis, length + 1) == 0) {
      if (given[length] && !flag->is_checked_later)
        check_value(flag, given, given + length + 1);
      return normal;
    }
    APPEND(&synopses, flag->synopsis);
  }
  fail("unknown option '%s'; the valid ones are %s", given,
       join(synopses, ", "));
}

static void print_option(const char *synopsis, const char *purpose) {
  printf("  %-26s%s\n", synopsis, purpose);
}

void print_options(void) {
  print_option("-foffload=TARGETS",
               "nvptx (the default), emulator, both with a");
  print_option("", "comma, or disable");
  print_option("-foffload-options=-march=sm_NN[,sm_NN...]", "");
  print_option("", "machine code for these GPUs (the default runs");
  print_option("", "on any from sm_75, and has that for sm_90)");
  print_option("-stdpar=gpu", "run Fortran's do concurrent on the device");
  print_option("-fopt-info-omp", "say how each region is mapped to the device");
  print_option("-save-temps", "keep the device's .ll and .ptx files");
  for (const struct flag *flag = flags; flag < flags + LENGTH(flags); flag++) {
    print_option(flag->synopsis, flag->purpose);
    if (flag->choices)
      print_option("", text("(%s)", flag->choices));
  }
}
