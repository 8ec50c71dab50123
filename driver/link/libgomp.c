#include "driver/link/libgomp.h"

#include "driver/link/section.h"
#include "driver/locate.h"

#include <string.h>
#include <unistd.h>

bool names_libgomp(const char *argument) {
  return strcmp(argument, "-lgomp") == 0 ||
         (*argument != '-' && starts_with(basename(argument), "libgomp.so"));
}

/* It holds the list of its plugins, and the names to look up in them. */
static bool loads_our_plugin(const char *libgomp) {
  struct bytes file = map_file(libgomp);
  return contains(file, "nvptx") && contains(file, "GOMP_OFFLOAD_version");
}

/* A program would have that copy and the plugin's, each with its devices. */
static void refuse_static_libgomp(struct list arguments) {
  bool is_static = false;
  FOR_EACH (const char *, argument, arguments) {
    if (IS_ONE_OF(argument, "-Bstatic", "-dn", "-non_shared", "-static"))
      is_static = true;
    else if (IS_ONE_OF(argument, "-Bdynamic", "-dy", "-call_shared",
                       "--pop-state"))
      is_static = false;
    else if ((is_static && strcmp(argument, "-lgomp") == 0) ||
             IS_ONE_OF(basename(argument), "libgomp.a", "-l:libgomp.a"))
      fail("device code cannot be linked with a static libgomp; use the shared "
           "one, or add -foffload=disable to run on the host");
  }
}

/* The shared library that the linker takes for its input INPUT, or null. */
static const char *library_for(const char *input, struct list arguments) {
  const char *name = after(input, "-l");
  if (!name)
    return *input != '-' && strstr(basename(input), ".so") ? input : NULL;
  FOR_EACH (const char *, argument, arguments) {
    const char *folder = strcmp(argument, "-L") == 0
                             ? list_at(&arguments, argument_index + 1)
                             : after(argument, "-L");
    if (!folder)
      continue;
    const char *path = *name == ':' ? text("%s/%s", folder, name + 1)
                                    : text("%s/lib%s.so", folder, name);
    if (access(path, R_OK) == 0)
      return path;
  }
  return NULL;
}

const char *unfit_libgomp(struct list arguments) {
  const char *input = "-lgomp";
  FOR_EACH (const char *, argument, arguments)
    if (names_libgomp(argument)) {
      input = argument;
      break;
    }
  const char *libgomp = library_for(input, arguments);
  return libgomp && !loads_our_plugin(libgomp) ? libgomp : NULL;
}

bool uses_offloading_library(struct list arguments) {
  FOR_EACH (const char *, argument, arguments) {
    const char *library = library_for(argument, arguments);
    if (library &&
        contains(find_section(map_file(library), ".dynstr"), LIBGOMP_PLUGIN))
      return true;
  }
  return false;
}

void warn_of_foreign_libraries(struct list arguments) {
  struct list seen = {0};
  FOR_EACH (const char *, argument, arguments) {
    const char *library = library_for(argument, arguments);
    if (!library || is_one_of(library, seen) ||
        strcmp(basename(library), LIBGOMP_PLUGIN) == 0)
      continue;
    APPEND(&seen, library);
    if (imports(map_file(library), "GOMP_target_ext"))
      warning("%s has target regions that Heddle did not compile, which will "
              "run on the host, and not see the device's data; build it with "
              "heddle-gcc -fopenmp",
              library);
  }
}

const char *choose_libgomp(struct list arguments) {
  refuse_static_libgomp(arguments);
  const char *named = setting(LIBGOMP_VARIABLE);
  if (named) {
    if (*named != '/' || !loads_our_plugin(named))
      fail(LIBGOMP_VARIABLE " is '%s', which is not the full path of a "
                            "libgomp.so.1 that can offload to nvptx",
           named);
    return named;
  }
  const char *selected = unfit_libgomp(arguments);
  if (!selected)
    return NULL;
  /* A link to the system's. Its folder goes on the run path, where the
     system's own would hide the compiler's other libraries. */
  const char *spare =
      text("%s" TOOLS_FOLDER "/libgomp/libgomp.so.1", find_root());
  if (!loads_our_plugin(spare))
    fail("%s was built without offloading, and would run every region on the "
         "host; install a libgomp that has it (apt install libgomp1), and "
         "set " LIBGOMP_VARIABLE " to its libgomp.so.1",
         selected);
  return spare;
}
