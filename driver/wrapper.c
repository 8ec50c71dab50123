/* heddle-gcc, heddle-g++ and heddle-gfortran: the compiler WRAPPED, with the
   plugin loaded and heddle-ld in front of its linker. */
#include "driver/configured.h"
#include "locate.h"
#include "options.h"
#include "process.h"
#include "response.h"

#include <stdlib.h>
#include <string.h>

/* Another GCC may fail to load the plugin before that can say why. */
static void check_version(const char *compiler) {
  struct list command = {0};
  struct bytes output;
  APPEND(&command, compiler, "-dumpfullversion");
  if (!run(command, &output))
    fail("%s is not GCC; put GCC " CONFIGURED_GCC_VERSION " first on PATH",
         compiler);
  const char *version = split(output.data, "\n").items[0];
  if (strcmp(version, CONFIGURED_GCC_VERSION) != 0)
    fail("Heddle's plugin was built for GCC " CONFIGURED_GCC_VERSION
         ", but %s is GCC %s; put GCC " CONFIGURED_GCC_VERSION
         " first on PATH, or rebuild Heddle with ./configure CC=%s",
         compiler, version, shell_quote(find_compiler(CONFIGURED_GCC)));
}

static void load_plugin(struct list *command, const struct options *options) {
  check_version(command->items[0]);
  APPEND(command, text("-fplugin=%s", find_tool("heddle.so")));
  struct list flags = {0};
  append_all(&flags, options->device_flags);
  if (options->architecture)
    APPEND(&flags, text("-march=sm_%u", options->architecture));
  /* GCC drops the last character of a value that has an "=" in it
     (parse_plugin_arg_opt), so such a value gets a space to lose. */
  FOR_EACH (const char *, flag, flags)
    APPEND(command, text("-fplugin-arg-heddle-flag=%s%s", flag,
                         strchr(flag, '=') ? " " : ""));
  /* This keeps the front end from resolving "declare variant" for the host
     alone. GCC leaves the variable as it is under -foffload=disable. */
  setenv("OFFLOAD_TARGET_NAMES", "nvptx-none", 1);
}

static void add_heddle(struct list *command, const struct options *options) {
  FOR_EACH (const char *, option, options->ignored)
    warning("device option '%s' is ignored; device code is compiled with the "
            "host's options",
            option);
  /* Heddle takes the place of GCC's own offload compilers. */
  APPEND(command, "-foffload=disable",
         text("-specs=%s", find_tool("heddle.specs")));
  setenv("HEDDLE_TOOLS", directory_of(find_tool("heddle-ld")), 1);
  setenv(OPTIONS_VARIABLE, print_response(options->ours), 1);
  if (options->openmp && options->targets)
    load_plugin(command, options);
  append_all(command, options->for_gcc);
}

static bool is_openacc_alone(struct list arguments) {
  return is_one_of("-fopenacc", arguments) && !is_one_of("-fopenmp", arguments);
}

int main(int argc, char **argv) {
  (void)argc;
  bool had_response;
  struct list arguments = expand_responses(
      words_from((const char *const *)argv + 1), &had_response);
  struct list command = WORDS(find_compiler(WRAPPED));
  /* A compiler cache behind us would find the shims and call us again. */
  setenv("PATH", path_without_shims(), 1);

  if (is_openacc_alone(arguments)) {
    append_all(&command, arguments);
  } else {
    struct options options = parse_options(arguments);
    add_heddle(&command, &options);
  }
  become(had_response ? through_response(command) : command);
}
