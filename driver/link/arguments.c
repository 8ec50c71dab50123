#include "driver/link/arguments.h"

#include "driver/files.h"

#include <string.h>

static const char *with_one_dash(const char *argument) {
  return argument + starts_with(argument, "--");
}

struct list option_values(struct list arguments, const char *option) {
  struct list values = {0};
  FOR_EACH (const char *, argument, arguments) {
    const char *rest = after(with_one_dash(argument), option);
    if (rest && *rest == '=')
      list_add(&values, rest + 1);
    else if (rest && !*rest && argument_index + 1 < arguments.count)
      list_add(&values, arguments.items[argument_index + 1]);
  }
  return values;
}

struct list library_folders(struct list arguments) {
  struct list folders = {0};
  FOR_EACH (const char *, argument, arguments) {
    const char *folder = IS_ONE_OF(argument, "-L", "--library-path")
                             ? list_at(&arguments, argument_index + 1)
                             : after(argument, "-L");
    if (!folder)
      folder = after(argument, "--library-path=");
    if (folder)
      APPEND(&folders, folder);
  }
  /* GNU ld's own, of those that GCC does not name. */
  APPEND(&folders, "/usr/local/lib64", "/usr/local/lib");
  return folders;
}

/* The first folder that has either kind of library decides. */
static const char *shared_library(const struct input *input,
                                  struct list folders) {
  const char *name = after(input->argument, "-l");
  if (!name)
    return strstr(basename(input->argument), ".so") ? input->argument : NULL;
  FOR_EACH (const char *, folder, folders) {
    const char *path = *name == ':' ? text("%s/%s", folder, name + 1)
                                    : text("%s/lib%s.so", folder, name);
    if (exists(path))
      return input->is_static ? NULL : path;
    if (exists(text("%s/lib%s.a", folder, name)))
      return NULL;
  }
  return NULL;
}

struct list inputs_among(struct list arguments) {
  struct list inputs = {0}, folders = library_folders(arguments);
  uint64_t is_static = 0; /* in the lowest bit; --push-state saves it above */
  bool is_value = false;
  FOR_EACH (const char *, argument, arguments) {
    const char *option = with_one_dash(argument);
    if (IS_ONE_OF(option, "-Bstatic", "-dn", "-non_shared", "-static")) {
      is_static |= 1;
    } else if (IS_ONE_OF(option, "-Bdynamic", "-dy", "-call_shared")) {
      is_static &= ~(uint64_t)1;
    } else if (strcmp(option, "-push-state") == 0) {
      is_static = is_static << 1 | (is_static & 1);
    } else if (strcmp(option, "-pop-state") == 0) {
      is_static >>= 1;
    } else if (!is_value && (*argument != '-' || starts_with(argument, "-l"))) {
      struct input *input = NEW(struct input);
      *input = (struct input){.argument = argument, .is_static = is_static & 1};
      input->library = shared_library(input, folders);
      list_add(&inputs, input);
    }
    is_value = IS_ONE_OF(option, "-o", "-output", "-soname", "-h", "-plugin",
                         "-dynamic-linker");
  }
  return inputs;
}
