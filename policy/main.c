/* heddle-lower: the link step's work on LLVM IR. The driver runs it. */
#include "parts.h"
#include "policy/analyse/analyse.h"
#include "policy/analyse/calls.h"
#include "policy/checks/checks.h"
#include "policy/finish/finish.h"
#include "policy/finish/specialise.h"
#include "policy/ir/report.h"
#include "policy/partition.h"
#include "policy/passes.h"
#include "policy/region.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct command {
  const char *units, *runtime, *output, *architecture, *libdevice;
  bool emulator;
  enum part_kind part; /* what the units are; include/parts.h has the files */
  bool join;           /* they are the outline of an image */
  bool describe;       /* print the nests, and stop */
  bool is_secondary;  /* another process makes the image, and says what there is
                     to  say */
  bool has_secondary; /* this is that process */
  struct list flags;
};

static bool read_value(const char *argument, const char *name,
                       const char **value) {
  if (starts_with(argument, name))
    *value = argument + strlen(name);
  return starts_with(argument, name);
}

static struct command read_command(char **arguments) {
  struct command command = {0};
  for (const char *argument; (argument = *++arguments);) {
    if (read_value(argument, "--runtime=", &command.runtime) ||
        read_value(argument, "--output=", &command.output) ||
        read_value(argument, "--nvptx=", &command.architecture) ||
        read_value(argument, "--libdevice=", &command.libdevice))
      continue;
    if (strcmp(argument, "--emulator") == 0)
      command.emulator = true;
    else if (strcmp(argument, "--describe") == 0)
      command.describe = true;
    else if (strcmp(argument, "--first-part") == 0)
      command.part = FIRST_PART;
    else if (strcmp(argument, "--other-part") == 0)
      command.part = OTHER_PART;
    else if (strcmp(argument, "--join") == 0)
      command.join = true;
    else if (argument[0] == '-')
      list_add(&command.flags, argument);
    else
      command.units = argument;
  }
  if (!command.units || !command.runtime ||
      (!command.output && !command.describe))
    fail("usage: heddle-lower --runtime=DIR --output=DIR|--describe "
         "[--first-part|--other-part|--join] [--nvptx=sm_NN] "
         "[--libdevice=FILE] [--emulator] [FLAG...] UNITS");
  return command;
}

/* Flags of the link override those of the compilation. */
static struct options options_for(LLVMValueRef region,
                                  const struct command *command) {
  struct options options = {0};
  const char *stored = tag_of(region, HEDDLE_FLAGS_ATTRIBUTE);
  char *rest = text("%s", stored ? stored : "");
  for (char *flag; (flag = strsep(&rest, " "));)
    read_option(&options, flag);
  FOR_EACH (const char *, flag, command->flags)
    read_option(&options, flag);
  /* Checks and debuggers expect a function's frame on the thread's stack. */
  if (is_checked() || keeps_variables())
    read_option(&options, "-fheddle-recursion=native");
  options.remarks &= !command->is_secondary;
  return options;
}

/* Under dynamic, nested regions may become child kernels. */
static void simplify_nests(const struct list *regions,
                           const struct command *command) {
  bool changed = false;
  FOR_EACH (LLVMValueRef, region, *regions) {
    struct options options = options_for(region, command);
    if (!options.forces_scheme || options.scheme != HEDDLE_DYNAMIC)
      changed |= dissolve_nested_regions(region);
  }
  if (changed)
    survey_calls();
}

/* Each kernel has its own copies. */
static void delete_unused_bodies(void) {
  for (bool has_deleted = true; has_deleted;) {
    has_deleted = false;
    struct list functions = functions_of(ir.module);
    FOR_EACH (LLVMValueRef, function, functions)
      if (is_body(function) && !LLVMGetFirstUse(function)) {
        delete_function(function);
        has_deleted = true;
      } else {
        drop_lifetimes(function);
      }
  }
}

static void finish_for_device(struct program *program,
                              void (*make_kernels)(struct program *)) {
  LLVMModuleRef neutral = ir.module;
  ir.module = LLVMCloneModule(neutral);
  make_kernels(program);
  for (enum stage stage = OPTIMISE; stage <= WRITE; stage++)
    run_stage(stage, program, NULL);
  LLVMDisposeModule(ir.module);
  ir.module = neutral;
}

static struct program start_program(const struct command *command) {
  struct program program = {.part = command->part,
                            .runtime = command->runtime,
                            .output = command->output,
                            .architecture = command->architecture,
                            .libdevice = command->libdevice,
                            .is_secondary = command->is_secondary};
  start_image(&program, text("%s/launch.bc", command->runtime));
  return program;
}

static void add_regions(struct program *program, const struct list *functions,
                        const struct command *command) {
  FOR_EACH (LLVMValueRef, function, *functions) {
    struct options options = options_for(function, command);
    program->debug |= options.debug;
    program->jit |= options.jit && !is_checked() && !keeps_variables();
    list_add(&program->regions, new_region(function, &options));
  }
}

static void lower_regions(struct program *program,
                          const struct command *command) {
  FOR_EACH (struct region *, region, program->regions) {
    run_stage(LOWER, program, region);
    if (program->part != WHOLE_PROGRAM)
      fputc(END_OF_REGION, stderr);
  }
  delete_unused_bodies();
  run_stage(BIND, program, NULL);
  if (command->emulator)
    finish_for_device(program, make_emulator_kernels);
  if (command->architecture)
    finish_for_device(program, make_gpu_kernels);
}

/* Checks, debuggers and the JIT know an image as one module. */
static enum partition choose_partition(const struct program *program,
                                       const struct command *command) {
  if (is_checked() || keeps_variables() || command->has_secondary ||
      program->jit)
    return ONE_PART;
  enum partition partition = BALANCED_PARTS;
  FOR_EACH (const struct region *, region, program->regions)
    if (region->options.partition > partition)
      partition = region->options.partition;
  return partition;
}

static void lower(const struct command *command) {
  struct program program = start_program(command);
  program.variables = number_variables(&program.variable_numbers);
  if (!command->is_secondary)
    write_outcome(command->output);
  struct list regions = regions_of_module();
  if (!is_checked() && !keeps_variables())
    simplify_nests(&regions, command);
  add_regions(&program, &regions, command);
  number_regions(&program.regions);
  enum partition partition = choose_partition(&program, command);
  if (partition != ONE_PART && divide_program(&program, partition))
    return;
  lower_regions(&program, command);
  if (!command->is_secondary)
    write_image(&program, text("%s/image.ll", command->output));
}

static void lower_part(const struct command *command) {
  struct program program = start_program(command);
  struct list regions = read_part(&program, command->units);
  add_regions(&program, &regions, command);
  FOR_EACH (struct region *, region, program.regions)
    restore_region(region);
  lower_regions(&program, command);
  write_regions(&program, text("%s/" REGIONS_FILE, command->output));
}

static void describe(void) {
  struct list regions = regions_of_module();
  FOR_EACH (LLVMValueRef, region, regions) {
    printf("%s:%u:\n", file_of(region), LLVMGetDebugLocLine(region));
    describe_nest(stdout, analyse(read_scopes(region)));
  }
}

/* Code that keeps its variables is no good for the GPU. A child process makes
   that and the image, from the same module, and this one then goes on. */
static void leave_gpu_to_child(struct command *command) {
  hold_shared_variables();
  int status;
  pid_t child = fork();
  if (child == 0) {
    command->emulator = false;
    command->has_secondary = true;
    return;
  }
  if (child < 0 || waitpid(child, &status, 0) < 0 || WIFSIGNALED(status))
    fail("the process that makes the GPU's code could not run to its end");
  if (status != 0)
    exit(EXIT_FAILURE);
  command->architecture = NULL;
  command->is_secondary = true;
}

static void start_emulator_code(struct command *command) {
  bool is_debugged = describes_variables();
  if (is_debugged && command->architecture)
    leave_gpu_to_child(command);
  if (!command->emulator)
    return;
  keep_pointers_names();
  if (is_debugged)
    keep_variables();
  start_checks(&command->flags);
}

static void finish_specialised(void) { run_stage(LEGALISE, NULL, NULL); }

int main(int count, char **arguments) {
  if (count > 1 && strcmp(arguments[1], "--specialise") == 0) {
    specialise(arguments + 2, finish_specialised);
    return 0;
  }
  struct command command = read_command(arguments);
  read_pass_flags(&command.flags);
  start_ir();
  if (command.join) {
    join_image(command.units, command.output);
    return 0;
  }
  ir.library = load_library(text("%s/runtime-nvptx.bc", command.runtime));
  read_libraries(command.output);
  if (command.part != WHOLE_PROGRAM) {
    lower_part(&command);
    return 0;
  }
  gather(command.units);
  if (command.emulator)
    start_emulator_code(&command);
  run_stage(PREPARE, NULL, NULL);
  if (!check_reachable())
    return 1;
  if (is_checked())
    check_program();
  if (command.describe)
    describe();
  else
    lower(&command);
  return 0;
}
