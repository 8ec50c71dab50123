/* heddle-ld LINKER ARGUMENT...: the link step, which GCC runs in place of its
   linker. A first link lets the linker choose the objects and gather their IR.
   If there is any, or the program uses a device in another way, a second adds
   the image and the run-time library. Both write to a scratch folder, so
   the output appears whole or not at all. */
#include "directives.h"
#include "driver/link/arguments.h"
#include "driver/link/device-image.h"
#include "driver/link/libraries.h"
#include "driver/link/section.h"
#include "driver/locate.h"
#include "driver/process.h"
#include "driver/response.h"
#include "image.h"
#include "markers.h"
#include "wrapped.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* From heddle.specs, which cannot place it under -nostdlib. */
#define INPUTS_MARK "--heddle-inputs"
/* The run-time library may need a newer C library than conda's GCCs link
   against. */
#define ALLOW_NEWER_LIBC "--allow-shlib-undefined"

struct link {
  struct options options;
  const char *linker;
  struct list arguments, inputs;
  bool had_response, relocatable;
  const char *output, *dependency_file;
  bool uses_library;           /* a shared one with device code */
  bool keeps_libgomps_openacc; /* for regions that run on the host */
  bool discards_output;        /* it is /dev/null or the like */
  const char *scratch, *draft;
};

static const char *last_value(struct list arguments, const char *option,
                              const char *otherwise) {
  struct list values = option_values(arguments, option);
  return values.count ? values.items[values.count - 1] : otherwise;
}

static struct link parse_link(const char *const *argv) {
  const char *options = getenv(OPTIONS_VARIABLE);
  if (!options || !argv[1])
    fail("heddle-ld is part of heddle-gcc, and cannot be run by itself");
  struct link link = {.options = parse_options(parse_response(options)),
                      .linker = find_program(argv[1], getenv("COMPILER_PATH"))};
  if (!link.linker)
    fail("cannot find GCC's %s; install GCC again", argv[1]);
  link.arguments = expand_responses(words_from(argv + 2), &link.had_response);
  if (!is_one_of(INPUTS_MARK, link.arguments))
    APPEND(&link.arguments, INPUTS_MARK);
  FOR_EACH (const char *, argument, link.arguments)
    link.relocatable |= IS_ONE_OF(argument, "-r", "-i", "-Ur", "--relocatable");
  link.output = last_value(link.arguments, "-output",
                           last_value(link.arguments, "-o", "a.out"));
  link.dependency_file = last_value(link.arguments, "-dependency-file", NULL);
  link.inputs = inputs_among(link.arguments);
  link.uses_library = uses_offloading_library(link.inputs);
  struct stat status;
  link.discards_output =
      stat(link.output, &status) == 0 && S_ISCHR(status.st_mode);
  link.options.save_temps &= !link.discards_output;
  return link;
}

/* The user's own options follow FIRST, and so override it. Our INPUTS follow
   the user's. */
static struct list link_command(const struct link *link, struct list first,
                                struct list inputs, const char *output) {
  struct list command = WORDS(link->linker);
  append_all(&command, first);
  FOR_EACH (const char *, argument, link->arguments)
    append_all(&command,
               strcmp(argument, INPUTS_MARK) == 0 ? inputs : WORDS(argument));
  APPEND(&command, "-o", output);
  return command;
}

static struct list shortened(const struct link *link, struct list command) {
  return link->had_response ? through_response(command) : command;
}

/* Beside the output if possible, so that renaming delivers it. The draft has
   the output's own name, which the linker may record. */
static void prepare_scratch(struct link *link) {
  if (!link->discards_output)
    link->scratch = make_scratch(directory_of(link->output));
  if (!link->scratch)
    link->scratch = make_scratch(temporary_folder());
  if (!link->scratch || mkdir(text("%s/draft", link->scratch), 0700) != 0)
    fail("cannot write %s: %s", link->output, strerror(errno));
  link->draft = text("%s/draft/%s", link->scratch, basename(link->output));
}

/* It comes early, so that libraries which plain GCC built find it before
   libgomp. Only a sanitizer's shared library has to be earlier still. */
static struct list run_time_library(const struct link *link) {
  struct list words =
      WORDS(ALLOW_NEWER_LIBC, "--push-state", "-Bdynamic", "--no-as-needed");
  const char *previous = "";
  FOR_EACH (const char *, argument, link->arguments) {
    if (IS_ONE_OF(argument, "-lasan", "-llsan", "-ltsan") &&
        strcmp(previous, "--whole-archive") != 0)
      APPEND(&words, argument);
    previous = argument;
  }
  APPEND(&words, find_tool(RUN_TIME_LIBRARY), "--pop-state");
  return words;
}

/* Where there is no device code, the linker takes nothing from these. */
static struct list stand_in_inputs(const struct link *link) {
  struct list inputs =
      WORDS(find_tool(link->options.targets ? "libheddle-placeholder.a"
                                            : "libheddle-host-only.a"));
  if (!link->options.shared)
    APPEND(&inputs, "--push-state", "--as-needed", "-lgomp", "--pop-state");
  if (link->options.targets && !link->options.shared &&
      !link->options.is_static)
    APPEND(&inputs, find_tool("libheddle-routines.a"));
  return inputs;
}

static void link_without_image(const struct link *link) {
  /* ld refuses to let a library's calls reach a stand-in, which is hidden. */
  struct list command = link->uses_library
                            ? link_command(link, run_time_library(link),
                                           WORDS("-lgomp"), link->draft)
                            : link_command(link, (struct list){0},
                                           stand_in_inputs(link), link->draft);
  if (!run(shortened(link, command), NULL))
    exit(1);
}

static void link_with_library(const struct link *link, struct list inputs) {
  const char *libgomp = chosen_libgomp();
  /* LD_LIBRARY_PATH overrides a run path of the new kind. */
  struct list first = WORDS(WRAP_OPTIONS "--enable-new-dtags");
  if (!link->keeps_libgomps_openacc)
    append_all(&first, words_from((const char *const[]){
                           OPENACC_FUNCTIONS(WRAP_OPTION) NULL}));
  append_all(&first, run_time_library(link));
  if (libgomp)
    APPEND(&first, "-rpath", directory_of(libgomp));
  APPEND(&inputs, "--push-state", "-Bdynamic", "--no-as-needed", "-lgomp",
         "--pop-state", "-rpath", directory_of(find_tool(RUN_TIME_LIBRARY)));
  /* The linker would have read this, but for the run path that we add. */
  if (setting("LD_RUN_PATH") && !option_values(link->arguments, "-rpath").count)
    APPEND(&inputs, "-rpath", setting("LD_RUN_PATH"));
  if (link->dependency_file) /* The first link has listed the user's files. */
    APPEND(&inputs, "--dependency-file=/dev/null");
  struct list command = link_command(link, first, inputs, link->draft);
  FOR_EACH (const char *, argument, command)
    if (libgomp && names_libgomp(argument))
      command.items[argument_index] = (void *)libgomp;
  if (link->options.verbose)
    show_command(command);
  /* The first link has shown whatever a successful one has to say. */
  struct bytes messages;
  if (!run(shortened(link, command), &messages))
    fail("cannot link the device code and the run-time library into %s:\n%s",
         link->output, messages.data);
}

/* Whether a program with no regions maps data, say, or counts the devices. */
static bool uses_devices(struct bytes draft) {
#define NAME(name) #name,
  static const char *const names[] = {DEVICE_FUNCTIONS(NAME)
                                          OPENACC_FUNCTIONS(NAME)};
#undef NAME
  for (size_t i = 0; i < LENGTH(names); i++)
    if (imports(draft, names[i]))
      return true;
  return find_section(draft, ROUTINES_SECTION).size;
}

/* The first link wrote it, with the draft as the target. */
static void correct_dependency_file(const struct link *link) {
  const char *contents = read_file(link->dependency_file).data;
  const char *name = contents ? strstr(contents, "/draft/") : NULL;
  const char *rules = name ? strchr(name, ':') : NULL;
  if (!rules)
    return;
  char *corrected = text("%s%s", link->output, rules);
  write_file(link->dependency_file,
             (struct bytes){corrected, strlen(corrected)});
}

static struct bytes concatenate(struct bytes first, struct bytes second) {
  if (!first.size || !second.size)
    return first.size ? first : second;
  size_t size = first.size + second.size;
  struct bytes both = {allocate(size, 1), size};
  memcpy(both.data, first.data, first.size);
  memcpy(both.data + first.size, second.data, second.size);
  return both;
}

static void warn_of_foreign_regions(const struct link *link,
                                    struct bytes draft) {
  if (imports(draft, "GOACC_parallel_keyed"))
    warning("%s has OpenACC regions that Heddle did not compile, which will "
            "run on the host; compile them with heddle-gcc -fopenacc",
            link->output);
  if (imports(draft, "GOMP_target_ext"))
    warning("%s has target regions that Heddle did not compile, which will "
            "run on the host; compile them with heddle-gcc -fopenmp",
            link->output);
  check_foreign_libraries(link->inputs);
}

/* Code that only the device runs may need a library that --as-needed drops. */
static void keep_needed_libraries(struct link *link,
                                  const struct dependencies *dependencies) {
  struct set kept = {0};
  FOR_EACH (const struct library *, library, dependencies->libraries)
    if (library->is_dropped && library->is_needed && library->argument)
      set_add(&kept, library->argument);
  struct list arguments = {0};
  FOR_EACH (const char *, argument, link->arguments)
    append_all(&arguments, set_has(&kept, argument)
                               ? WORDS("--push-state", "--no-as-needed",
                                       argument, "--pop-state")
                               : WORDS(argument));
  link->arguments = arguments;
}

/* An output with no device code of its own takes after its libraries. */
static struct options choose_options(const struct link *link,
                                     const struct dependencies *dependencies,
                                     struct bytes units) {
  struct options options = with_stored_choices(link->options, units);
  if (units.size)
    return options;
  FOR_EACH (const struct library *, library, dependencies->libraries) {
    if (!library->header.traits)
      continue;
    options = with_stored_choices(options, library->units);
    if (!options.names_targets && library->header.has_emulator_code)
      options.targets |= TARGET_EMULATOR;
  }
  return options;
}

static void add_device_code(struct link *link) {
  struct bytes draft = map_file(link->draft);
  warn_of_foreign_regions(link, draft);
  struct bytes units = find_section(draft, HEDDLE_IR_SECTION);
  struct bytes constants = find_section(draft, HEDDLE_CONSTANTS_SECTION);
  link->keeps_libgomps_openacc = imports(draft, "GOACC_parallel_keyed") &&
                                 !contains(units, HEDDLE_OPENACC_FLAG);
  if (!units.size && !constants.size &&
      find_section(draft, HEDDLE_TABLE_SECTION).size)
    fail("the device code of %s has been lost; make the linker script, objcopy "
         "or strip keep the section " HEDDLE_IR_SECTION,
         link->output);
  struct dependencies dependencies =
      find_dependencies(draft, link->arguments, link->options.shared);
  if (!units.size && !must_join_libraries(&dependencies)) {
    struct list objects = {0};
    if (link->options.targets & TARGET_NVPTX)
      APPEND(&objects, find_tool("no-image-PTX.o"));
    if (link->options.targets & TARGET_EMULATOR)
      APPEND(&objects, find_tool("no-image-EMULATOR.o"));
    if (link->uses_library || uses_devices(draft))
      link_with_library(link, objects);
    return;
  }
  if (link->options.is_static)
    fail("%s has device code and cannot be linked with -static, because the "
         "GPU's driver is a shared library; drop -static, or add "
         "-foffload=disable to run on the host",
         link->output);
  refuse_static_libgomp(link->inputs);
  struct options options = choose_options(link, &dependencies, units);
  struct list inputs = build_image(&options, concatenate(units, constants),
                                   &dependencies, link->scratch, link->output);
  keep_needed_libraries(link, &dependencies);
  /* The libraries whose regions it runs may outlast a dlclose. */
  if (link->options.shared && dependencies.outcome.adopts)
    APPEND(&inputs, "-z", "nodelete");
  link_with_library(link, inputs);
}

static void deliver(const struct link *link) {
  /* If the scratch folder is on another disk, rename would blame that. */
  if (access(directory_of(link->output), W_OK) != 0 ||
      rename(link->draft, link->output) != 0)
    fail("cannot write %s: %s", link->output, strerror(errno));
}

int main(int argc, char **argv) {
  (void)argc;
  struct link link = parse_link((const char *const *)argv);
  /* Or GCC's own offload compiler would run, where it is installed. */
  unsetenv("OFFLOAD_TARGET_NAMES");
  if (link.relocatable)
    become(shortened(&link, link_command(&link, (struct list){0},
                                         (struct list){0}, link.output)));

  prepare_scratch(&link);
  link_without_image(&link);
  if (!exists(link.draft))
    return 0; /* The linker was only asked for its version, say. */
  refuse_cut_file(link.draft, link.output);
  if (link.options.targets)
    add_device_code(&link);
  else if (link.uses_library)
    link_with_library(&link, (struct list){0});
  refuse_cut_file(link.draft, link.output);
  if (link.dependency_file)
    correct_dependency_file(&link);
  if (!link.discards_output)
    deliver(&link);
  return 0;
}
