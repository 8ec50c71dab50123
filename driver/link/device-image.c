/* A small program is lowered and compiled by one job. For a larger one that job
   only divides the IR into parts, each of which then has a job and a folder of
   its own, and a last job joins their descriptions:

     units ── whole/ ──┬── part-0/ ──┬── joined/ ── image.o
                       └── part-1/ ──┘    and each part's modules, in codes.o

   Jobs go through the cache, and their messages are printed in the order of the
   program. So nothing shows which of them ran, or when. */
#include "driver/link/device-image.h"

#include "driver/compiler.h"
#include "driver/link/jobs.h"
#include "driver/link/modules.h"
#include "driver/link/section.h"
#include "driver/link/tuning-file.h"
#include "driver/locate.h"
#include "driver/process.h"
#include "image.h"
#include "markers.h"
#include "parts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct task {
  struct job job; /* first, so that a list of tasks is one of jobs */
  struct lowering lowering;
  off_t input_bytes;
};

struct code {
  enum heddle_code_kind kind;
  unsigned architecture;
  const char *path;
};

struct options with_stored_choices(struct options options, struct bytes units) {
  static const char key[] = "\"" HEDDLE_FLAGS_ATTRIBUTE "\"=\"";
  bool names_architectures = next_architecture(&options.architectures, 0);
  const char *end = units.data + units.size;
  for (const char *at = units.data;
       at && (at = memmem(at, end - at, key, strlen(key)));) {
    at += strlen(key);
    const char *close = memchr(at, '"', end - at);
    struct list flags =
        split(text("%.*s", close ? (int)(close - at) : 0, at), " ");
    if (!options.names_targets && is_one_of(EMULATOR_FLAG, flags))
      options.targets |= TARGET_EMULATOR;
    if (is_one_of(CHECK_FLAG, flags) &&
        !is_one_of(CHECK_FLAG, options.device_flags))
      APPEND(&options.device_flags, CHECK_FLAG);
    FOR_EACH (const char *, flag, flags) {
      const char *digits = after(flag, ARCHITECTURE_FLAG);
      long number = digits ? number_up_to(digits, LAST_ARCHITECTURE) : 0;
      if (!names_architectures && number > 0)
        options.architectures.has[number] = true;
    }
  }
  if (is_one_of(CHECK_FLAG, options.device_flags))
    options.targets = TARGET_EMULATOR;
  return options;
}

static unsigned choose_architecture(const struct options *options,
                                    const char *output) {
  unsigned oldest = next_architecture(&options->architectures, 0);
  if (oldest && oldest < HEDDLE_OLDEST_ARCHITECTURE &&
      options->targets & TARGET_NVPTX)
    warning("sm_%u is older than Heddle supports; %s needs sm_%d or later",
            oldest, output, HEDDLE_OLDEST_ARCHITECTURE);
  return oldest > HEDDLE_OLDEST_ARCHITECTURE ? oldest
                                             : HEDDLE_OLDEST_ARCHITECTURE;
}

static struct task *new_task(const struct build *build, const char *folder,
                             const char *mode, const char *input) {
  if (mkdir(folder, S_IRWXU) != 0)
    fail("cannot write %s: %s", build->output, strerror(errno));
  struct task *task = NEW(struct task);
  task->lowering = (struct lowering){build, folder, mode, input};
  task->job = (struct job){.action = lower_folder, .argument = &task->lowering};
  return task;
}

static const char *in_folder(const struct task *task, const char *name) {
  return text("%s/%s", task->lowering.folder, name);
}

static void move_file(const char *from, const char *to) {
  if (rename(from, to) != 0)
    fail("cannot write %s: %s", to, strerror(errno));
}

/* Adds the file at SOURCE, if it is there, to the one at PATH, which is created
   when FILE is null. Units of IR end in NULs, which become newlines. */
static FILE *append_text(FILE *file, const char *path, const char *source) {
  struct bytes contents = read_file(source);
  if (!contents.data)
    return file;
  file = file ? file : create_file(path);
  for (size_t i = 0; i < contents.size; i++)
    putc(contents.data[i] ? contents.data[i] : '\n', file);
  free(contents.data);
  return file;
}

/* The texts of several modules follow one another. */
static void save_temps(const struct build *build, struct list tasks) {
  struct list names =
      WORDS("neutral.ll", "nvptx.ll", "emulator.ll", "image.ll", "ptx");
  FOR_EACH (const char *, name, names) {
    const char *path = text("%s.%s", build->output, name);
    FILE *file = NULL;
    FOR_EACH (const struct task *, task, tasks) {
      file = append_text(file, path, in_folder(task, name));
      file = append_text(file, path,
                         in_folder(task, text(LAZY_PREFIX "%s", name)));
    }
    if (file)
      close_file(file, path);
  }
}

/* Prints the job's messages up to the end of its next region. If no region is
   left, it prints the rest and returns false. */
static bool print_messages(struct task *task) {
  struct bytes *rest = &task->job.messages;
  char *end = rest->size ? memchr(rest->data, END_OF_REGION, rest->size) : NULL;
  size_t size = end ? (size_t)(end - rest->data) : rest->size;
  if (size)
    fwrite(rest->data, 1, size, stderr);
  *rest =
      end ? (struct bytes){end + 1, rest->size - size - 1} : (struct bytes){0};
  return end;
}

/* The first failure ends the link. OWNERS has the task for each region. */
static void report_outcome(struct list tasks, struct list owners) {
  FOR_EACH (struct task *, owner, owners)
    if (!print_messages(owner) && !owner->job.has_succeeded)
      exit(1);
  FOR_EACH (struct task *, task, tasks) {
    while (print_messages(task)) {
    }
    if (!task->job.has_succeeded)
      exit(1);
  }
}

static int largest_first(const void *a, const void *b) {
  off_t left = (*(struct task *const *)a)->input_bytes;
  off_t right = (*(struct task *const *)b)->input_bytes;
  return (left < right) - (left > right);
}

static void run_tasks(const struct build *build, struct list tasks,
                      struct list owners) {
  struct list order = {0};
  append_all(&order, tasks);
  qsort((void *)order.items, order.count, sizeof *order.items, largest_first);
  run_jobs(order);
  if (build->options->save_temps)
    save_temps(build, tasks);
  report_outcome(tasks, owners);
}

static struct list run_alone(const struct build *build, struct task *task) {
  struct list tasks = {0};
  list_add(&tasks, task);
  run_tasks(build, tasks, (struct list){0});
  return tasks;
}

static struct list lower_parts(const struct build *build,
                               const struct task *whole, const char *scratch) {
  struct list parts = {0}, owners = {0};
  const char *path;
  struct stat status;
  while (stat(path = text(PART_FILE, whole->lowering.folder, parts.count),
              &status) == 0) {
    struct task *part =
        new_task(build, text("%s/part-%zu", scratch, parts.count),
                 parts.count ? "--other-part" : "--first-part", "part.bc");
    part->input_bytes = status.st_size;
    move_file(path, in_folder(part, part->lowering.input));
    list_add(&parts, part);
  }
  const char *division = read_file(in_folder(whole, DIVISION_FILE)).data;
  struct list lines = split(division ? division : "", "\n");
  FOR_EACH (const char *, line, lines)
    if (*line)
      list_add(&owners, list_at(&parts, strtoul(line, NULL, 10)));
  if (!owners.count)
    bug("heddle-lower has divided no regions");
  run_tasks(build, parts, owners);
  return parts;
}

static struct task *join_parts(const struct build *build,
                               const struct task *whole, struct list parts,
                               const char *scratch) {
  struct task *joined =
      new_task(build, text("%s/joined", scratch), "--join", OUTLINE_FILE);
  move_file(in_folder(whole, OUTLINE_FILE), in_folder(joined, OUTLINE_FILE));
  FOR_EACH (const struct task *, part, parts)
    move_file(in_folder(part, REGIONS_FILE),
              text(PART_REGIONS_FILE, joined->lowering.folder, part_index));
  run_alone(build, joined);
  return joined;
}

/* Warns if ptxas has refused any part, in which case all go without cubins. */
static bool is_assembled(const struct build *build, struct list parts) {
  FOR_EACH (const struct task *, part, parts) {
    const char *refusal = read_file(in_folder(part, REFUSAL_FILE)).data;
    if (!refusal)
      continue;
    warning("%s cannot assemble the device code for sm_%d, so %s has only PTX; "
            "set CUDA_HOME to a newer CUDA, or name your GPU in "
            "-foffload-options=-march=sm_NN\n%s",
            find_ptxas(), USUAL_ARCHITECTURE, build->output, refusal);
    return false;
  }
  return true;
}

/* Unless its file is missing. A HEDDLE_CODE_END has no PATH. */
static void add_code(struct list *codes, enum heddle_code_kind kind,
                     unsigned architecture, const char *path) {
  if (path && !exists(path))
    return;
  struct code *code = NEW(struct code);
  *code = (struct code){kind, architecture, path};
  list_add(codes, code);
}

/* The machine that runs the program may have only CUDA's driver. */
static const char *launch_library(const struct build *build) {
  const char *library = find_cudadevrt();
  if (!library)
    fail("%s launches kernels from the device, which needs CUDA's "
         "libcudadevrt.a; use -fheddle-scheme=split, " CUDA_CURE,
         build->output);
  return library;
}

/* The paths of the module's files start with STEM. KERNELS is the kind of code
   for its list of kernels. */
static void add_module(struct list *codes, const struct build *build,
                       const char *stem, enum heddle_code_kind kernels,
                       bool has_cubins) {
  size_t before = codes->count;
  const char *ptx = text("%sptx", stem);
  add_code(codes, HEDDLE_CODE_PTX, build->architecture, ptx);
  if (codes->count > before && launches_kernels(ptx))
    add_code(codes, HEDDLE_CODE_LIBRARY, build->architecture,
             launch_library(build));
  for (unsigned number = 0;
       has_cubins && (number = next_assembled(build, number));)
    add_code(codes, HEDDLE_CODE_CUBIN, number,
             text("%ssm_%u.cubin", stem, number));
  add_code(codes, HEDDLE_CODE_EMULATOR, 0, text("%semulator.so", stem));
  add_code(codes, HEDDLE_CODE_PTX_IR, build->architecture,
           text("%snvptx.ll.bc", stem));
  add_code(codes, HEDDLE_CODE_EMULATOR_IR, 0, text("%semulator.ll.bc", stem));
  add_code(codes, kernels, 0, text("%s" KERNELS_FILE, stem));
  add_code(codes, HEDDLE_CODE_PTX_IMPORTS, 0,
           text("%snvptx" IMPORTS_SUFFIX, stem));
  add_code(codes, HEDDLE_CODE_EMULATOR_IMPORTS, 0,
           text("%semulator" IMPORTS_SUFFIX, stem));
  if (codes->count > before)
    add_code(codes, HEDDLE_CODE_END, 0, NULL);
}

static struct list list_codes(const struct build *build, struct list parts) {
  struct list codes = {0};
  bool has_cubins = is_assembled(build, parts);
  FOR_EACH (const struct task *, part, parts) {
    add_module(&codes, build, in_folder(part, ""), HEDDLE_CODE_KERNELS,
               has_cubins);
    add_module(&codes, build, in_folder(part, LAZY_PREFIX),
               HEDDLE_CODE_LAZY_KERNELS, false);
  }
  return codes;
}

static void print_file_bytes(FILE *file, const char *path) {
  fputs(".incbin \"", file);
  for (const char *c = path; *c; c++)
    fprintf(file, "\\%03o", (unsigned char)*c);
  fputs("\"\n", file);
}

static void print_code_bytes(FILE *file, size_t index, struct code code) {
  bool is_text =
      code.kind == HEDDLE_CODE_PTX || code.kind >= HEDDLE_CODE_KERNELS;
  fprintf(file, ".balign 16\n.Lstart%zu:\n", index);
  print_file_bytes(file, code.path);
  fprintf(file, "%s.Lend%zu:\n", is_text ? ".byte 0\n" : "", index);
}

/* A struct heddle_code. One that ends a module points to the next module. */
static void print_code(FILE *file, size_t index, struct code code,
                       bool is_last) {
  fprintf(file, ".Lcode%zu:\n.long %d, %u\n", index, code.kind,
          code.architecture);
  if (code.path)
    fprintf(file, ".quad .Lstart%zu, .Lend%zu - .Lstart%zu\n", index, index,
            index);
  else
    fprintf(file, ".quad %s, 0\n",
            is_last ? "0" : text(".Lcode%zu", index + 1));
}

static void print_library_section(FILE *file, const struct build *build,
                                  unsigned traits, const char *units) {
  fprintf(file,
          ".section " HEDDLE_LIBRARY_SECTION ",\"aR\",%%progbits\n"
          ".long %d, %u, %d\n",
          HEDDLE_IMAGE_VERSION, traits,
          (build->options->targets & TARGET_EMULATOR) != 0);
  print_file_bytes(file, units);
}

/* Defines heddle_image_codes, an array of struct heddle_code. */
static const char *embed_codes(const struct build *build, struct list codes,
                               const struct dependencies *dependencies,
                               const struct task *whole) {
  const char *source = in_folder(whole, "codes.s");
  FILE *file = create_file(source);
  fputs(".file \"heddle-codes\"\n"
        ".section .note.GNU-stack,\"\",%progbits\n"
        ".section .rodata\n",
        file);
  FOR_EACH (const struct code *, code, codes)
    if (code->path)
      print_code_bytes(file, code_index, *code);
  fputs(".section .data.rel.ro,\"aw\"\n"
        ".balign 8\n"
        ".globl heddle_image_codes\n"
        ".hidden heddle_image_codes\n"
        "heddle_image_codes:\n",
        file);
  FOR_EACH (const struct code *, code, codes)
    print_code(file, code_index, *code, code_index + 1 == codes.count);
  if (dependencies->is_library)
    print_library_section(file, build, dependencies->outcome.traits,
                          in_folder(whole, whole->lowering.input));
  close_file(file, source);

  const char *object = in_folder(whole, "codes.o");
  require_step(build,
               WORDS(find_compiler(LANGUAGE_C), "-c", source, "-o", object));
  return object;
}

struct list build_image(const struct options *options, struct bytes units,
                        struct dependencies *dependencies, const char *scratch,
                        const char *output) {
  struct build build =
      start_build(options, output, choose_architecture(options, output));
  struct task *whole =
      new_task(&build, text("%s/whole", scratch), NULL, "neutral.ll");
  write_dependencies(dependencies, whole->lowering.folder);
  write_file(in_folder(whole, whole->lowering.input), units);
  struct list parts = run_alone(&build, whole);
  read_outcome(dependencies, whole->lowering.folder);
  const struct task *image = whole;
  if (exists(in_folder(whole, DIVISION_FILE))) {
    parts = lower_parts(&build, whole, scratch);
    image = join_parts(&build, whole, parts, scratch);
  }
  struct list codes = {0};
  if (options->tuning_file) {
    const char *path = in_folder(whole, "tuning");
    write_file(path, read_tuning_file(options->tuning_file,
                                      read_file(in_folder(image, "image.o"))));
    add_code(&codes, HEDDLE_CODE_TUNING, 0, path);
  }
  append_all(&codes, list_codes(&build, parts));
  return WORDS(in_folder(image, "image.o"),
               embed_codes(&build, codes, dependencies, whole),
               find_tool("launch.o"));
}
