#include "driver/locate.h"

#include "driver/configured.h"
#include "driver/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

const char *temporary_folder(void) {
  const char *folder = setting("TMPDIR");
  return folder ? folder : "/tmp";
}

const char *find_root(void) {
  const char *program = realpath("/proc/self/exe", NULL);
  if (!program)
    fail("cannot read /proc/self/exe: %s", strerror(errno));
  char *folder = directory_of(program);
  return directory_of(ends_with(folder, TOOLS_FOLDER) ? directory_of(folder)
                                                      : folder);
}

const char *find_tool(const char *name) {
  const char *path = text("%s" TOOLS_FOLDER "/%s", find_root(), name);
  if (access(path, R_OK) != 0)
    fail("cannot read %s: %s; install Heddle again", path, strerror(errno));
  return path;
}

struct list addition_folders(const char *name) {
  struct list folders = WORDS(text("%s" TOOLS_FOLDER "/%s", find_root(), name));
  const char *data = setting("XDG_DATA_HOME"), *home = setting("HOME");
  if (data || home)
    APPEND(&folders, text("%s/heddle/" PACKAGE_VERSION "/%s",
                          data ? data : text("%s/.local/share", home), name));
  return folders;
}

static bool make_folder(const char *path) {
  if (exists(path))
    return access(path, W_OK) == 0;
  return errno == ENOENT && make_folder(directory_of(path)) &&
         mkdir(path, 0777) == 0;
}

const char *make_one_of(struct list folders) {
  FOR_EACH (const char *, folder, folders)
    if (make_folder(folder))
      return folder;
  fail("cannot write %s; set XDG_DATA_HOME to a folder of your own",
       join(folders, " or "));
}

const char *path_without_shims(void) {
  const char *path = getenv("PATH");
  struct list folders = split(path ? path : "/usr/bin:/bin", ":"), kept = {0};
  FOR_EACH (const char *, folder, folders)
    if (!ends_with(folder, SHIMS_FOLDER))
      list_add(&kept, folder);
  return join(kept, ":");
}

static bool is_foreign_program(const char *path) {
  struct stat status;
  const char *real = realpath(path, NULL);
  return real && !after(basename(real), "heddle-g") &&
         stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
         access(real, X_OK) == 0;
}

const char *find_program(const char *name, const char *folders) {
  if (strchr(name, '/'))
    return is_foreign_program(name) ? name : NULL;
  struct list list = split(folders ? folders : "", ":");
  FOR_EACH (const char *, folder, list) {
    const char *path = text("%s/%s", *folder ? folder : ".", name);
    if (is_foreign_program(path))
      return path;
  }
  return NULL;
}

const char *find_llc(void) {
  const char *name = setting("HEDDLE_LLC");
  if (!name)
    name = CONFIGURED_LLVM_BINDIR "/llc";
  const char *path = find_program(name, path_without_shims());
  if (!path)
    fail("cannot find %s, which compiles the device code; install LLVM 22 "
         "(apt install llvm-22), or set HEDDLE_LLC to its llc",
         name);
  return path;
}

static const char *toolkit_of(const char *program) {
  const char *path = find_program(program, path_without_shims());
  return path ? directory_of(directory_of(realpath(path, NULL))) : NULL;
}

static const char *find_in_cuda(const char *part) {
  const char *usual[] = {getenv("CUDA_HOME"), CONFIGURED_CUDA,
                         toolkit_of("nvcc"),  toolkit_of("ptxas"),
                         "/usr/local/cuda",   "/usr/lib/cuda"}; /* Debian's */
  struct list toolkits = {0};
  for (size_t i = 0; i < LENGTH(usual); i++)
    if (usual[i] && *usual[i])
      list_add(&toolkits, usual[i]);
  append_all(&toolkits, addition_folders("cuda"));
  FOR_EACH (const char *, toolkit, toolkits) {
    const char *path = text("%s/%s", toolkit, part);
    if (access(path, R_OK) == 0)
      return path;
  }
  return NULL;
}

const char *find_ptxas(void) { return find_in_cuda("bin/ptxas"); }

const char *find_libdevice(void) {
  return find_in_cuda("nvvm/libdevice/libdevice.10.bc");
}

const char *find_cudadevrt(void) {
  const char *path = find_in_cuda("lib64/libcudadevrt.a");
  return path ? path : find_in_cuda("targets/x86_64-linux/lib/libcudadevrt.a");
}
