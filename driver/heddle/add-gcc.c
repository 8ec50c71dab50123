/* heddle add-gcc: builds the plugin for one more GCC, from the sources that
   are installed with Heddle. */
#include "driver/compiler.h"
#include "driver/configured.h"
#include "driver/heddle/commands.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void build_in(const char *folder, const char *compiler) {
  const char *make = find_program("make", path_without_shims());
  if (!make)
    fail("cannot find make; install it (apt install make)");
  if (symlink(find_tool("source"), text("%s/source", folder)) != 0)
    fail("cannot write in %s: %s", folder, strerror(errno));
  setenv("GXX", compiler, 1);
  unsetenv("MAKEFLAGS");
  if (!run(WORDS(make, "-s", text("-j%ld", sysconf(_SC_NPROCESSORS_ONLN)), "-C",
                 folder, "-f", "source/driver/plugin.mk"),
           NULL))
    fail("%s cannot build Heddle's plugin; it needs the headers of GMP and MPC "
         "(apt install libmpc-dev, or conda install mpc)",
         compiler);
}

/* The build runs in another folder. Links stay, as GCC's name may matter. */
static const char *absolute(const char *path) {
  return *path == '/' ? path : text("%s/%s", get_current_dir_name(), path);
}

int add_gcc(struct list arguments) {
  if (arguments.count > 1)
    fail("usage: heddle add-gcc [GCC]");
  if (arguments.count)
    setenv(GCC_VARIABLE, arguments.items[0], 1);
  const char *compiler = find_compiler(LANGUAGE_CXX);
  const char *version = version_of(compiler);
  if (strcmp(version, CONFIGURED_GCC_VERSION) == 0) {
    printf("Heddle already has the plugin for GCC %s.\n", version);
    return 0;
  }
  require_supported(compiler, version);
  if (!part_of(compiler, "file", "plugin/include/gcc-plugin.h"))
    fail("%s has no plugin headers; install them (apt install "
         "gcc-%ld-plugin-dev, or dnf install gcc-plugin-devel)",
         compiler, strtol(version, NULL, 10));

  const char *folder = make_one_of(plugin_folders(version));
  const char *scratch = make_scratch(folder);
  if (!scratch)
    fail("cannot write in %s: %s", folder, strerror(errno));
  fprintf(stderr, "Building the plugin for GCC %s in %s\n", version, folder);
  build_in(scratch, absolute(compiler));
  /* The plugin counts as present once its loader is, so that goes last. */
  struct list files = WORDS("heddle-passes.so", GCC_PLUGIN);
  FOR_EACH (const char *, file, files)
    if (rename(text("%s/%s", scratch, file), text("%s/%s", folder, file)) != 0)
      fail("cannot write in %s: %s", folder, strerror(errno));
  return 0;
}
