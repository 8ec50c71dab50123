#include "driver/link/libraries.h"

#include "driver/link/arguments.h"
#include "driver/link/section.h"
#include "driver/locate.h"

#include <string.h>
#include <unistd.h>

bool names_libgomp(const char *argument) {
  return strcmp(argument, "-lgomp") == 0 ||
         (*argument != '-' && starts_with(basename(argument), "libgomp.so"));
}

const char *chosen_libgomp(void) {
  const char *named = setting(LIBGOMP_VARIABLE);
  if (named &&
      (*named != '/' || access(named, R_OK) != 0 ||
       !contains(find_section(map_file(named), ".dynstr"), "GOMP_parallel")))
    fail(LIBGOMP_VARIABLE
         " is '%s', which is not the full path of a libgomp.so.1",
         named);
  return named;
}

void refuse_static_libgomp(struct list inputs) {
  FOR_EACH (const struct input *, input, inputs)
    if ((input->is_static && strcmp(input->argument, "-lgomp") == 0) ||
        IS_ONE_OF(basename(input->argument), "libgomp.a", "-l:libgomp.a"))
      fail("device code cannot be linked with a static libgomp; use the shared "
           "one, or add -foffload=disable to run on the host");
}

static bool offloads(struct bytes library) {
  return contains(find_section(library, ".dynstr"), RUN_TIME_LIBRARY);
}

bool uses_offloading_library(struct list inputs) {
  FOR_EACH (const struct input *, input, inputs)
    if (input->library && offloads(map_file(input->library)))
      return true;
  return false;
}

void refuse_other_release(const char *library) {
  fail("%s was linked by another release of Heddle; link it again", library);
}

void check_foreign_libraries(struct list inputs) {
  struct list seen = {0};
  FOR_EACH (const struct input *, input, inputs) {
    const char *library = input->library;
    if (!library || is_one_of(library, seen))
      continue;
    APPEND(&seen, library);
    struct bytes file = map_file(library);
    if (offloads(file))
      continue;
    if (imports(file, "heddle_register"))
      refuse_other_release(library);
    if (imports(file, "GOMP_target_ext"))
      warning("%s has target regions that Heddle did not compile, which will "
              "run on the host, and not see the device's data; build it with "
              "heddle-gcc -fopenmp",
              library);
  }
}
