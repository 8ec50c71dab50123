#ifndef HEDDLE_TEST_SUITE_H
#define HEDDLE_TEST_SUITE_H

#include <check.h>

/* Runs each test in a process of its own, and returns an exit status. */
static inline int run_tests(const char *name, const TTest *const *tests,
                            size_t count) {
  Suite *suite = suite_create(name);
  TCase *all = tcase_create(name);
  tcase_set_timeout(all, 60);
  for (size_t i = 0; i < count; i++)
    tcase_add_test(all, tests[i]);
  suite_add_tcase(suite, all);
  SRunner *runner = srunner_create(suite);
  srunner_set_fork_status(runner, CK_FORK);
  srunner_run_all(runner, CK_NORMAL);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures != 0;
}

#define RUN_TESTS(name, ...)                                                   \
  run_tests(name, (const TTest *[]){__VA_ARGS__},                              \
            sizeof((const TTest *[]){__VA_ARGS__}) / sizeof(const TTest *))

#endif
