/* heddle-gcc, heddle-g++ and heddle-gfortran: GCC's command for LANGUAGE, with
   the plugin loaded and heddle-ld in front of its linker. */
#include "driver/compiler.h"
#include "driver/files.h"
#include "driver/heddle-flags.h"
#include "driver/link/jobs.h"
#include "driver/locate.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/response.h"
#include "setting-names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What an object remembers for the link step. */
static struct list flags_to_store(const struct options *options) {
  struct list flags = {0};
  append_all(&flags, options->device_flags);
  if (options->targets & TARGET_EMULATOR)
    APPEND(&flags, EMULATOR_FLAG);
  /* The last one, which "declare variant" sees, must be the oldest. */
  for (unsigned number = LAST_ARCHITECTURE; number; number--)
    if (options->architectures.has[number])
      APPEND(&flags, text(ARCHITECTURE_FLAG "%u", number));
  return flags;
}

static void load_plugin(struct list *command, const struct options *options) {
  APPEND(command, text("-fplugin=%s", find_gcc_plugin(program_of(*command))));
  struct list flags = flags_to_store(options);
  /* GCC drops the last character of a value that has an "=" in it
     (parse_plugin_arg_opt), so such a value gets a space to lose. */
  FOR_EACH (const char *, flag, flags)
    APPEND(command, text("-fplugin-arg-heddle-flag=%s%s", flag,
                         strchr(flag, '=') ? " " : ""));
  if (options->stdpar)
    APPEND(command, "-fplugin-arg-heddle-stdpar");
}

/* conda's GCC searches its environment's headers before its own. LLVM's omp.h
   is often among them, and its constants and types are not libgomp's. */
static void prefer_own_omp_h(struct list *command) {
  const char *compiler = program_of(*command);
  if (!exists(text("%s/../include/omp.h", directory_of(compiler))))
    return;
  const char *own = part_of(compiler, "file", "include/omp.h");
  if (own)
    APPEND(command, "-isystem", find_tool("include"),
           text("-DHEDDLE_OMP_H=\"%s\"", own));
}

/* Not a pipe, which only one of us could read. */
static bool is_regular_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* GCC ignores the directives without a word. */
static void warn_of_missing_openmp(const struct options *options) {
  FOR_EACH (const char *, argument, options->for_gcc) {
    if (fnmatch("[!-]*.@(c|cc|cp|cpp|cxx|c++|f|for|ftn|fpp|f[0-9][0-9])",
                argument, FNM_EXTMATCH | FNM_CASEFOLD) != 0 ||
        !is_regular_file(argument))
      continue;
    const char *source = read_file(argument).data;
    if (source && (strstr(source, "pragma omp target") ||
                   strcasestr(source, "$omp target")))
      warning("the target regions of %s will run on the host, because -fopenmp "
              "is missing",
              argument);
  }
}

/* The tools that build Python's extensions add no -fopenmp of their own. */
static bool is_for_a_library(const struct options *options) {
  return is_one_of("-fPIC", options->for_gcc) &&
         !is_one_of("-fno-openmp", options->for_gcc);
}

static void warn_of_misspelt_settings(void) {
  for (char **entry = environ; *entry; entry++)
    if (meant_setting(*entry))
      warning(MISSPELT_SETTING, (int)strcspn(*entry, "="), *entry,
              meant_setting(*entry));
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
  setenv(MAKE_FLAGS_VARIABLE, setting("MAKEFLAGS") ? setting("MAKEFLAGS") : "",
         1);
  bool has_directives = options->openmp || options->openacc;
  if (has_directives || options->stdpar)
    warn_of_misspelt_settings();
  if ((has_directives || options->stdpar) && options->targets)
    load_plugin(command, options);
  if (!has_directives && options->targets &&
      (options->names_targets || is_for_a_library(options)))
    warn_of_missing_openmp(options);
  if (options->openmp)
    prefer_own_omp_h(command);
  append_all(command, options->for_gcc);
}

/* A link to this program with a name like heddle-gcc-13 runs gcc-13. */
static void obey_name(const char *name) {
  if (fnmatch("*-[1-9][0-9]", basename(name), 0) == 0)
    setenv(GCC_VARIABLE, text("gcc%s", strrchr(name, '-')), 1);
}

int main(int argc, char **argv) {
  (void)argc;
  bool had_response;
  struct list arguments = expand_responses(
      words_from((const char *const *)argv + 1), &had_response);
  obey_name(argv[0]);
  struct list command = WORDS(find_compiler(LANGUAGE));
  /* A compiler cache behind us would find the shims and call us again. */
  setenv("PATH", path_without_shims(), 1);

  if (arguments.count == 1 && is_one_of("--help", arguments)) {
    APPEND(&command, "--help");
    bool succeeded = run(command, NULL);
    puts("\nHeddle's options:");
    print_options();
    return !succeeded;
  }
  struct options options = parse_options(arguments);
  add_heddle(&command, &options);
  become(had_response ? through_response(command) : command);
}
