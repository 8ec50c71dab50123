#include "driver/link/modules.h"

#include "driver/compiler.h"
#include "driver/configured.h"
#include "driver/link/cache.h"
#include "driver/link/digest.h"
#include "driver/link/section.h"
#include "driver/locate.h"
#include "driver/process.h"
#include "parts.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From here on LLVM picks a PTX version that has alloca, and refuses 7.3. */
enum { FIRST_ARCHITECTURE_PAST_PTX_73 = 87 };

/* Heddle's version would not do for its own files, since two builds of one
   version may differ. */
static struct list identify_tools(const struct options *options) {
  static const char *const own[] = {"heddle-ld",        "heddle-lower",
                                    "runtime-nvptx.bc", "runtime-emulator.bc",
                                    "launch.bc",        RUN_TIME_LIBRARY};
  struct list files = WORDS(find_llc()), settings = WORDS("SOURCE_DATE_EPOCH");
  for (size_t i = 0; i < LENGTH(own); i++)
    APPEND(&files, find_tool(own[i]));
  glob_t llvm;
  if (glob(CONFIGURED_LLVM_BINDIR "/../lib*/libLLVM*.so*", 0, NULL, &llvm) == 0)
    append_all(&files, words_from((const char *const *)llvm.gl_pathv));
  if (options->targets & TARGET_EMULATOR) {
    APPEND(&files, find_compiler(LANGUAGE_C),
           find_program("ld", path_without_shims()));
    APPEND(&settings, "COMPILER_PATH", "GCC_EXEC_PREFIX", "LIBRARY_PATH",
           "LD_RUN_PATH");
  }
  struct list words = {0};
  FOR_EACH (const char *, file, files)
    APPEND(&words, identity_of(file));
  FOR_EACH (const char *, name, settings)
    APPEND(&words, text("%s=%s", name, setting(name) ? setting(name) : ""));
  return words;
}

struct build start_build(const struct options *options, const char *output,
                         unsigned architecture) {
  /* The commands that -v shows are the ones that run. */
  if (!options->verbose)
    open_cache();
  return (struct build){options, output, architecture, identify_tools(options)};
}

static bool run_step(const struct build *build, struct list command,
                     struct bytes *messages) {
  if (build->options->verbose)
    show_command(command);
  return run(command, messages);
}

void require_step(const struct build *build, struct list command) {
  if (!run_step(build, command, NULL))
    fail("%s failed on the device code of %s; -save-temps keeps its input",
         program_of(command), build->output);
}

/* ptxas takes an escaped quote for the end of a file's name. */
static void soften_quotes(char *line) {
  for (char *at = line; *at; at++)
    if (*at == '\\' && at[1]) {
      at++;
      *at = *at == '"' ? '\'' : *at;
    }
}

/* ptxas stores each source's time of modification, for profilers, unless its
   .file directive gives a time other than 0. Returns what to add to that. */
static const char *fixed_time(void) {
  const char *epoch = setting("SOURCE_DATE_EPOCH");
  long seconds = epoch ? number_up_to(epoch, LONG_MAX) : -1;
  return seconds < 0 ? "" : text(", %ld, 0", seconds ? seconds : 1);
}

static void correct_file_directives(const char *path) {
  char *rest = read_file(path).data;
  FILE *file = create_file(path);
  for (char *line; (line = strsep(&rest, "\n"));) {
    bool names_file = starts_with(line, "\t.file\t");
    if (names_file)
      soften_quotes(line);
    fprintf(file, "%s%s%s", line, names_file ? fixed_time() : "",
            rest ? "\n" : "");
  }
  close_file(file, path);
}

/* Here and below, the paths of a module's files start with STEM. */
static const char *make_ptx(const struct build *build, const char *stem) {
  const char *ptx = text("%sptx", stem);
  /* No comments: one may hold a file's name, and ptxas takes only ASCII. */
  struct list command = WORDS(find_llc(), "-O3", "-asm-verbose=false",
                              text("-mcpu=sm_%u", build->architecture),
                              text("%snvptx.ll", stem), "-o", ptx);
  if (build->architecture < FIRST_ARCHITECTURE_PAST_PTX_73)
    APPEND(&command, "-mattr=+ptx73");
  require_step(build, command);
  correct_file_directives(ptx);
  return ptx;
}

static const char *compile_for_host(const struct build *build, const char *stem,
                                    const char *level) {
  const char *object = text("%s.o", stem);
  require_step(build,
               WORDS(find_llc(), level, "-relocation-model=pic",
                     "-filetype=obj", text("%s.ll", stem), "-o", object));
  refuse_cut_file(object, build->output);
  return object;
}

static const char *make_emulator_library(const struct build *build,
                                         const char *stem) {
  const char *library = text("%semulator.so", stem);
  const char *object = compile_for_host(build, text("%semulator", stem), "-O2");
  /* -Bsymbolic keeps device symbols from binding to their host namesakes. */
  require_step(build,
               WORDS(find_compiler(LANGUAGE_C), "-shared", "-Wl,-Bsymbolic",
                     "-Wl,-z,defs,--allow-shlib-undefined", object,
                     find_tool(RUN_TIME_LIBRARY), "-lm", "-o", library));
  refuse_cut_file(library, build->output);
  unlink(object);
  return library;
}

static void compile_module(const struct build *build, const char *stem) {
  if (exists(text("%snvptx.ll", stem)))
    make_ptx(build, stem);
  if (exists(text("%semulator.ll", stem)))
    make_emulator_library(build, stem);
  /* Its functions are little but calls of launch.o's, which are optimised. */
  if (exists(text("%simage.ll", stem)))
    compile_for_host(build, text("%simage", stem), "-O0");
  struct list sources = WORDS("nvptx.ll", "emulator.ll", "image.ll");
  FOR_EACH (const char *, source, sources)
    if (!build->options->save_temps)
      unlink(text("%s%s", stem, source));
}

/* These name no folder of this link's, so they can be part of a key. */
static struct list lowering_options(const struct lowering *lowering) {
  const struct options *options = lowering->build->options;
  struct list words = {0};
  if (lowering->mode)
    APPEND(&words, lowering->mode);
  if (options->targets & TARGET_NVPTX) {
    APPEND(&words, text("--nvptx=sm_%u", lowering->build->architecture));
    const char *libdevice = find_libdevice();
    if (libdevice)
      APPEND(&words, text("--libdevice=%s", libdevice));
  }
  if (options->targets & TARGET_EMULATOR)
    APPEND(&words, "--emulator");
  append_all(&words, options->device_flags);
  return words;
}

static void lower_and_compile(const struct lowering *lowering) {
  const struct build *build = lowering->build;
  const char *folder = lowering->folder;
  struct list options = lowering_options(lowering);
  struct list key = WORDS("lower", build->options->save_temps ? "saved" : "",
                          contents_of(folder));
  append_all(&key, build->tools);
  append_all(&key, options);
  FOR_EACH (const char *, option, options)
    if (strchr(option, '=')) /* Its value may name a file. */
      APPEND(&key, identity_of(strchr(option, '=') + 1));
  struct step step;
  if (!begin_step(&step, folder, key))
    return;
  const char *program = find_tool("heddle-lower");
  struct list command =
      WORDS(program, text("--runtime=%s", directory_of(program)),
            text("--output=%s", folder));
  append_all(&command, options);
  APPEND(&command, text("%s/%s", folder, lowering->input));
  if (!run_step(build, command, NULL))
    exit(1); /* It has said why. */
  compile_module(build, text("%s/", folder));
  compile_module(build, text("%s/" LAZY_PREFIX, folder));
  end_step(&step);
}

static bool names_architectures(const struct build *build) {
  return next_architecture(&build->options->architectures,
                           HEDDLE_OLDEST_ARCHITECTURE - 1);
}

unsigned next_assembled(const struct build *build, unsigned number) {
  if (!names_architectures(build))
    return number ? 0 : USUAL_ARCHITECTURE;
  return next_architecture(&build->options->architectures,
                           number ? number : HEDDLE_OLDEST_ARCHITECTURE - 1);
}

bool launches_kernels(const char *ptx_path) {
  return contains(map_file(ptx_path), "__cudaCDP2");
}

/* The string at QUOTE, in which LLVM escapes a byte as \303, \n or \\. */
static const char *unescaped(const char *quote) {
  static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
  char *string = allocate(strcspn(quote, "\n") + 1, 1), *end = string;
  for (const char *at = quote + 1; *at && *at != '"' && *at != '\n'; at++) {
    if (*at != '\\' || !at[1]) {
      *end++ = *at;
    } else if (strspn(++at, "01234567") >= 3) {
      *end++ = (char)strtol(text("%.3s", at), NULL, 8);
      at += 2;
    } else {
      const char *letter = strchr(letters, *at);
      *end++ = *(letter ? &controls[letter - letters] : at);
    }
  }
  return string;
}

/* For a key: the sources whose times ptxas will store. */
static struct list identify_sources(const char *ptx) {
  struct list words = {0};
  if (*fixed_time())
    return words;
  while ((ptx = strstr(ptx, "\t.file\t")) && (ptx = strchr(ptx, '"')))
    APPEND(&words, identity_of(unescaped(ptx)));
  return words;
}

/* Saves the CUDA driver from compiling the PTX when the program starts. */
static void assemble(const struct build *build, const char *folder,
                     const char *ptxas, unsigned number) {
  const char *path = text("%s/ptx", folder);
  const char *cubin = text("%s/sm_%u.cubin", folder, number);
  struct bytes ptx = read_file(path), messages;
  struct list command = WORDS(ptxas, text("-arch=sm_%u", number));
  if (contains(ptx, HEDDLE_PTX_LINE))
    APPEND(&command, "-lineinfo");
  bool is_named = names_architectures(build);
  struct list key =
      WORDS(identity_of(ptxas), is_named ? "named" : "", digest_of(ptx));
  append_all(&key, command);
  append_all(&key, identify_sources(ptx.data));
  struct step step;
  if (!begin_step(&step, folder, key))
    return;
  APPEND(&command, path, "-o", cubin);
  if (run_step(build, command, is_named ? NULL : &messages)) {
    refuse_cut_file(cubin, build->output);
    end_step(&step);
  } else if (is_named) {
    fail("%s cannot assemble the device code for sm_%u; set CUDA_HOME to a "
         "newer CUDA, or name no architecture",
         ptxas, number);
  } else {
    write_file(text("%s/" REFUSAL_FILE, folder), messages);
  }
}

void lower_folder(const void *argument) {
  const struct lowering *lowering = argument;
  lower_and_compile(lowering);
  const char *ptx = text("%s/ptx", lowering->folder), *ptxas = find_ptxas();
  if (!ptxas || !exists(ptx) || launches_kernels(ptx))
    return;
  for (unsigned number = 0; (number = next_assembled(lowering->build, number));)
    assemble(lowering->build, lowering->folder, ptxas, number);
}

const char *compile_kernel(const char *folder, unsigned architecture) {
  struct build build = {.options = NEW(struct options),
                        .output = "a specialised kernel",
                        .architecture = architecture};
  return (architecture ? make_ptx : make_emulator_library)(&build,
                                                           text("%s/", folder));
}
