/* The heddle command. */
#include "driver/compiler.h"
#include "driver/configured.h"
#include "driver/heddle-flags.h"
#include "driver/heddle/commands.h"
#include "driver/locate.h"
#include "driver/process.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

/* Build tools take a compiler from these before their own choice, which may be
   a full path. If one names a GCC, that becomes the one that Heddle runs. */
static void print_compiler_variables(void) {
  static const char *const variables[][2] = {
      {"CC", "gcc"}, {"CXX", "g++"}, {"FC", "gfortran"}};
  bool has_choice = setting(GCC_VARIABLE);
  for (size_t i = 0; i < LENGTH(variables); i++) {
    const char *given = setting(variables[i][0]);
    if (given && (strchr(given, ' ') || strstr(given, "heddle") ||
                  fnmatch("?(*-)@(gcc|cc|g++|c++|gfortran)?(-[1-9]*)",
                          basename(given), FNM_EXTMATCH) != 0))
      continue;
    if (given && !has_choice &&
        !IS_ONE_OF(given, "cc", "c++", variables[i][1])) {
      printf("export " GCC_VARIABLE "=%s\n",
             shell_quote(sibling_of(given, LANGUAGE_C)));
      has_choice = true;
    }
    printf("export %s=%s\n", variables[i][0], variables[i][1]);
  }
}

static int print_environment(struct list arguments) {
  if (arguments.count)
    fail("usage: heddle env");
  const char *root = find_root();
  if (strchr(root, ':'))
    fail("%s has a colon in its name and cannot go on PATH; move it", root);
  const char *programs = text("%s/bin", root);
  struct list path = split(path_without_shims(), ":");
  struct list result = WORDS(text("%s" SHIMS_FOLDER, root));
  if (!is_one_of(programs, path))
    APPEND(&result, programs);
  append_all(&result, path);
  printf("export PATH=%s\n", shell_quote(join(result, ":")));
  print_compiler_variables();
  return 0;
}

static const char *find_libgomp_plugin(void) {
  return find_tool(RUN_TIME_LIBRARY);
}

static int print_part(struct list arguments) {
  static const struct {
    const char *name;
    const char *(*find)(void);
  } parts[] = {{"llc", find_llc},
               {"ptxas", find_ptxas},
               {"libdevice", find_libdevice},
               {"libgomp-plugin", find_libgomp_plugin}};
  struct list names = {0};
  for (size_t i = 0; i < LENGTH(parts); i++) {
    APPEND(&names, parts[i].name);
    if (arguments.count != 1 || !is_one_of(parts[i].name, arguments))
      continue;
    const char *path = parts[i].find();
    if (!path)
      fail("cannot find %s; " CUDA_CURE, parts[i].name);
    puts(path);
    return 0;
  }
  fail("usage: heddle which %s", join(names, " | "));
}

static int fetch_cuda(struct list arguments) {
  if (arguments.count)
    fail("usage: heddle fetch-cuda");
  become(WORDS(find_tool("fetch-cuda"), make_one_of(addition_folders("cuda"))));
}

static int print_version(struct list arguments) {
  (void)arguments;
  puts(PACKAGE_STRING ", for GCC " CONFIGURED_GCC_VERSION);
  return 0;
}

static int print_help(struct list arguments);

static const struct command {
  const char *name, *operands, *purpose;
  int (*run)(struct list arguments);
} commands[] = {
    {"env", "", "put Heddle behind gcc:  eval \"$(heddle env)\"",
     print_environment},
    {"doctor", "", "check the tools, the driver and the GPU", doctor},
    {"profile", " [-o FILE] PROGRAM", "run it, and show its regions and copies",
     profile},
    {"tune", " [-o FILE] PROGRAM",
     "run it until each region's best launch is known", tune},
    {"add-gcc", " [GCC]", "build the plugin for another GCC", add_gcc},
    {"fetch-cuda", "", "download the parts of CUDA that Heddle uses",
     fetch_cuda},
    {"which", " PART", "locate llc, ptxas, libdevice or libgomp-plugin",
     print_part},
    {"--help", "", "print this text", print_help},
    {"--version", "", "print the version", print_version}};

static const char *synopsis_of(const struct command *command) {
  return text("%s%s", command->name, command->operands);
}

static int print_help(struct list arguments) {
  (void)arguments;
  puts("Usage: heddle COMMAND\n"
       "Heddle is an OpenMP offloading back end for GCC and NVIDIA GPUs.\n");
  for (size_t i = 0; i < LENGTH(commands); i++)
    printf("  %-26s%s\n", synopsis_of(&commands[i]), commands[i].purpose);
  puts("\nheddle-gcc, heddle-g++ and heddle-gfortran take GCC's options, and:");
  print_options();
  return 0;
}

static const struct command *find_command(const char *name) {
  if (IS_ONE_OF(name, "-h", "help"))
    name = "--help";
  struct list synopses = {0};
  for (size_t i = 0; i < LENGTH(commands); i++) {
    if (strcmp(name, commands[i].name) == 0)
      return &commands[i];
    APPEND(&synopses, synopsis_of(&commands[i]));
  }
  fail("usage: heddle %s", join(synopses, " | "));
}

int main(int argc, char **argv) {
  const struct command *command = find_command(argc > 1 ? argv[1] : "");
  if (argc == 3 && IS_ONE_OF(argv[2], "--help", "-h"))
    command = find_command("--help");
  int status = command->run(words_from((const char *const *)argv + 2));
  if (fflush(stdout) != 0)
    fail("cannot write the output: %s", strerror(errno));
  return status;
}
