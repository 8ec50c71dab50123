/* The driver's parsers. */
#include "driver/compiler.h"
#include "driver/link/device-image.h"
#include "driver/link/digest.h"
#include "driver/link/section.h"
#include "driver/process.h"
#include "driver/response.h"

#include <check.h>
#include <string.h>

static struct options parse(const char *line) {
  return parse_options(parse_response(line));
}

static const struct {
  const char *line;
  unsigned targets, architecture;
} selections[] = {
    {"", TARGET_NVPTX, 0},
    {"-foffload=nvptx-none", TARGET_NVPTX, 0},
    {"-foffload=Emulator", TARGET_EMULATOR, 0},
    {"-foffload=nvptx,emulator", TARGET_NVPTX | TARGET_EMULATOR, 0},
    {"-foffload=emulator -foffload=nvptx", TARGET_NVPTX | TARGET_EMULATOR, 0},
    {"-foffload=nvptx -foffload=disable", 0, 0},
    {"-foffload=disable -foffload=-lm", 0, 0},
    {"-foffload=disable -foffload=emulator", TARGET_EMULATOR, 0},
    {"-foffload=emulator -foffload=default", TARGET_NVPTX, 0},
    {"'-foffload=nvptx-none=-lm -misa=sm_80'", TARGET_NVPTX, 80},
    {"-foffload-options=-march=SM_90", TARGET_NVPTX, 90},
    {"-foffload-options=nvptx-none=-march=sm_120", TARGET_NVPTX, 120},
    {"-foffload=amdgcn-amdhsa,nvptx-none", TARGET_NVPTX, 0},
    {"-foffload-options=amdgcn-amdhsa=-march=gfx906", TARGET_NVPTX, 0},
    {"-foffload-options=-march=sm_90,sm_80", TARGET_NVPTX, 80},
    {"-foffload=-misa=sm_35 -foffload-options=-march=sm_90", TARGET_NVPTX, 90},
    {"-march=native -o -foffload=disable", TARGET_NVPTX, 0},
};

START_TEST(selects_targets) {
  struct options options = parse(selections[_i].line);
  ck_assert_uint_eq(options.targets, selections[_i].targets);
  ck_assert_uint_eq(next_architecture(&options.architectures, 0),
                    selections[_i].architecture);
}
END_TEST

START_TEST(sorts_options) {
  struct options options =
      parse("-O2 -fheddle-scheme=Serial -fopenmp -foffload-abi=lp64 a.c "
            "-Xlinker -v -fopt-info-optimized-omp '-foffload=-O3 -fwrapv'");
  ck_assert_str_eq(join(options.for_gcc, " "),
                   "-O2 -fopenmp -foffload-abi=lp64 a.c -Xlinker -v "
                   "-fopt-info-optimized-omp");
  ck_assert_str_eq(join(options.device_flags, " "),
                   "-fheddle-scheme=serial -fopt-info-omp");
  ck_assert_str_eq(join(options.ignored, " "), "-fwrapv");
  ck_assert(options.openmp && !options.verbose);
  ck_assert_str_eq(join(parse_options(options.ours).device_flags, " "),
                   join(options.device_flags, " "));
}
END_TEST

START_TEST(reads_response_files) {
  ck_assert_str_eq(
      join(parse_response(" a\r\n'b c' d\\ e \"f\\\"g\"h ''\r\n"), "|"),
      "a|b c|d e|f\"gh|");
  const char *awkward[] = {"a b", "", "\"'\\", "two\nlines", NULL};
  ck_assert_str_eq(
      join(parse_response(print_response(words_from(awkward))), "|"),
      "a b||\"'\\|two\nlines");
}
END_TEST

START_TEST(quotes_for_the_shell) {
  ck_assert_str_eq(shell_quote("/a/b:c"), "/a/b:c");
  ck_assert_str_eq(shell_quote("it's $x"), "'it'\\''s $x'");
}
END_TEST

START_TEST(finds_sections_only_in_sound_files) {
  struct bytes file = map_file("/proc/self/exe");
  struct bytes interpreter = find_section(file, ".interp");
  ck_assert_uint_eq(interpreter.size, strlen(interpreter.data) + 1);
  ck_assert_uint_eq(find_section(file, ".inter").size, 0);
  /* The section headers are at the end. */
  for (size_t size = 0; size < file.size / 2; size += 61)
    ck_assert_uint_eq(
        find_section((struct bytes){file.data, size}, ".interp").size, 0);
}
END_TEST

START_TEST(reads_what_objects_were_compiled_for) {
  char units[] = "c\"-march=sm_75\" \"heddle-flags\"=\"-g\"\0"
                 "\"heddle-flags\"=\"-march=sm_90\"\0"
                 "\"heddle-flags\"=\"-foffload=emulator -march=sm_80\"";
  struct bytes all = {units, sizeof units};
  struct options options = with_stored_choices(parse(""), all);
  ck_assert_uint_eq(next_architecture(&options.architectures, 0), 80);
  ck_assert_uint_eq(next_architecture(&options.architectures, 80), 90);
  ck_assert_uint_eq(next_architecture(&options.architectures, 90), 0);
  ck_assert_uint_eq(options.targets, TARGET_NVPTX | TARGET_EMULATOR);

  options = with_stored_choices(parse("-foffload=nvptx=-march=sm_120"), all);
  ck_assert_uint_eq(next_architecture(&options.architectures, 0), 120);
  ck_assert_uint_eq(options.targets, TARGET_NVPTX);
}
END_TEST

START_TEST(names_the_other_compilers) {
  ck_assert_str_eq(sibling_of("gcc-13", LANGUAGE_CXX), "g++-13");
  ck_assert_str_eq(sibling_of("/gcc/bin/c++", LANGUAGE_C), "/gcc/bin/gcc");
  ck_assert_str_eq(sibling_of("x86_64-conda-linux-gnu-cc", LANGUAGE_FORTRAN),
                   "x86_64-conda-linux-gnu-gfortran");
}
END_TEST

/* These are from Python's hashlib, for sizes around that of a block. */
START_TEST(digests_as_blake2b) {
  char bytes[300];
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (char)i;
  ck_assert_str_eq(
      digest_of((struct bytes){bytes, 0}),
      "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
  ck_assert_str_eq(
      digest_of((struct bytes){bytes, 128}),
      "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1");
  ck_assert_str_eq(
      digest_of((struct bytes){bytes, 129}),
      "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9");
  ck_assert_str_eq(
      digest_of((struct bytes){bytes, 300}),
      "3a486e3fe3ee414853000269ac020030aeef748cb05cd62ba85939ec298ef25c");
}
END_TEST

int main(void) {
  TCase *tests = tcase_create("driver");
  tcase_add_loop_test(tests, selects_targets, 0, LENGTH(selections));
  tcase_add_test(tests, sorts_options);
  tcase_add_test(tests, reads_response_files);
  tcase_add_test(tests, quotes_for_the_shell);
  tcase_add_test(tests, finds_sections_only_in_sound_files);
  tcase_add_test(tests, reads_what_objects_were_compiled_for);
  tcase_add_test(tests, names_the_other_compilers);
  tcase_add_test(tests, digests_as_blake2b);
  Suite *suite = suite_create("driver");
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_NORMAL);
  return srunner_ntests_failed(runner) != 0;
}
