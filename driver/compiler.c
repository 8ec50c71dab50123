#include "driver/compiler.h"

#include "driver/configured.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
  const char *stem, *configured;
} commands[LANGUAGES] = {
    [LANGUAGE_C] = {"gcc", CONFIGURED_GCC},
    [LANGUAGE_CXX] = {"g++", CONFIGURED_GXX},
    [LANGUAGE_FORTRAN] = {"gfortran", CONFIGURED_GFORTRAN}};

const char *sibling_of(const char *command, enum language language) {
  struct list stems = WORDS("gcc", "g++", "gfortran", "c++", "cc");
  FOR_EACH (const char *, stem, stems) {
    const char *at = strstr(basename(command), stem);
    if (at)
      return text("%.*s%s%s", (int)(at - command), command,
                  commands[language].stem, at + strlen(stem));
  }
  fail("'%s' does not name a GCC; give a command such as gcc-13 or "
       "/opt/gcc/bin/gcc",
       command);
}

const char *find_compiler(enum language language) {
  const char *chosen = setting(GCC_VARIABLE);
  const char *name =
      chosen ? sibling_of(chosen, language) : commands[language].configured;
  const char *path = find_program(name, path_without_shims());
  if (!path)
    fail("cannot find %s; install it, add its folder to PATH, or "
         "set " GCC_VARIABLE " to another GCC",
         name);
  return path;
}

/* The first line that COMPILER prints, or nothing if it fails. */
static const char *answer_of(const char *compiler, const char *option) {
  struct bytes output;
  return run(WORDS(compiler, option), &output)
             ? split(output.data, "\n").items[0]
             : "";
}

const char *part_of(const char *compiler, const char *kind, const char *name) {
  const char *path = answer_of(compiler, text("-print-%s-name=%s", kind, name));
  return strcmp(path, name) != 0 && exists(path) ? path : NULL;
}

const char *version_of(const char *compiler) {
  const char *version = answer_of(compiler, "-dumpfullversion");
  if (!isdigit((unsigned char)*version))
    fail("%s is not GCC; put GCC first on PATH, or name it in " GCC_VARIABLE,
         compiler);
  return version;
}

void require_supported(const char *compiler, const char *version) {
  long major = strtol(version, NULL, 10);
  if (major < OLDEST_GCC || major > NEWEST_GCC)
    fail("%s is GCC %s, and Heddle needs GCC %d to %d; put one of those first "
         "on PATH, or name it in " GCC_VARIABLE,
         compiler, version, OLDEST_GCC, NEWEST_GCC);
}

struct list plugin_folders(const char *version) {
  return addition_folders(text("plugins/gcc-%s", version));
}

/* Another GCC may fail to load a plugin before that can say why. */
const char *find_gcc_plugin(const char *compiler) {
  const char *version = version_of(compiler);
  if (strcmp(version, CONFIGURED_GCC_VERSION) == 0)
    return find_tool(GCC_PLUGIN);
  struct list folders = plugin_folders(version);
  FOR_EACH (const char *, folder, folders) {
    const char *plugin = text("%s/" GCC_PLUGIN, folder);
    if (access(plugin, R_OK) == 0)
      return plugin;
  }
  require_supported(compiler, version);
  fail("%s is GCC %s, for which Heddle has no plugin yet; build one with: "
       "heddle add-gcc %s",
       compiler, version, shell_quote(compiler));
}
