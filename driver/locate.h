/* Where Heddle's own files, and the programs that it runs, are. */
#ifndef HEDDLE_DRIVER_LOCATE_H
#define HEDDLE_DRIVER_LOCATE_H

#define TOOLS_FOLDER "/lib/heddle"
#define SHIMS_FOLDER TOOLS_FOLDER "/shims"
#define LIBGOMP_PLUGIN "libgomp-plugin-nvptx.so.1"
#define GCC_PLUGIN "heddle.so"
#define CUDA_CURE                                                              \
  "set CUDA_HOME to a CUDA toolkit, or run Heddle's quickstart script, which " \
  "fetches it"

/* An environment variable, or null if it is unset or empty. */
const char *setting(const char *name);
const char *temporary_folder(void);

/* The root of the tree that holds this program. */
const char *find_root(void);
/* A file of lib/heddle. Fails if it is missing. */
const char *find_tool(const char *name);

/* PATH without the shims of any Heddle. */
const char *path_without_shims(void);
/* NAME in the colon-separated FOLDERS, or null. Never one of our wrappers. */
const char *find_program(const char *name, const char *folders);

/* Fails with the cure. */
const char *find_llc(void);

/* These give null if there is none. */
const char *find_ptxas(void);
const char *find_libdevice(void);
const char *find_cudadevrt(void);

#endif
