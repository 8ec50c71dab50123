/* A program in three languages, with regions in an archive, a shared library
   and a module that it opens and closes. */
#include "check.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

int cxx_sum(int count);
int fortran_sum(int count);
int library_count(int step);

#pragma omp declare target
int cxx_twice(int value);
int fortran_thrice(int value);
#pragma omp end declare target

/* Hardening turns these into checked calls, and guards the array. */
static void strings(const char *word, int length) {
  double root = 0;
#pragma omp target map(to : word[ : length]) map(from : root)
  {
    char copy[32], line[40];
    CHECK_ON_DEVICE();
    memset(copy, 0, length + 1);
    memcpy(copy, word, length);
    strcpy(line, copy);
    strcat(line, "!");
    snprintf(copy, length + 2, "%s", line);
    printf("%s %d\n", copy, length);
    root = exp(log(strlen(copy)) / 2);
  }
  CHECK_NEAR(root * root, length + 1, 1e-9);
}

static void across_languages(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += cxx_twice(i) + fortran_thrice(i);
  CHECK_EQ(sum, 5 * 4950);
  CHECK_EQ(cxx_sum(100), 4950);
  CHECK_EQ(fortran_sum(100), 5050);
}

/* Its device variable starts afresh each time. */
static void use_module(const char *path) {
  void *module = dlopen(path, RTLD_NOW);
  if (!module)
    CHECK_FAIL("%s", dlerror());
  int (*count)(int) = (int (*)(int))dlsym(module, "module_count");
  CHECK_EQ(count(2), 12);
  CHECK_EQ(count(3), 15);
  CHECK_EQ(dlclose(module), 0);
  CHECK(!dlopen(path, RTLD_NOW | RTLD_NOLOAD));
}

int main(int argc, char **argv) {
  use_module(argv[1]); /* before the device has started, and after */
  strings("woven", 3 + argc);
  across_languages();
  CHECK_EQ(library_count(1), 11);
  use_module(argv[1]);
  CHECK_EQ(library_count(1), 12);
}
