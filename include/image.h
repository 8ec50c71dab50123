/* The device image: what the link step puts in an executable or a shared
   library, and the run-time library runs. This is a stored format. */
#ifndef HEDDLE_IMAGE_H
#define HEDDLE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

#define HEDDLE_IMAGE_MAGIC 0x6c646448u /* "Hddl" */
#define HEDDLE_IMAGE_VERSION 2

/* The host table: each object adds its regions and device variables to this
   section. They match the image's by name, so their order is free, and a name
   may come twice. */
#define HEDDLE_TABLE_SECTION "heddle_table"
#define HEDDLE_LINK_VARIABLE ((uint64_t)1 << 63)

struct heddle_host_entry {
  void *address;
  const char *name;
  uint64_t size; /* a variable's, perhaps with HEDDLE_LINK_VARIABLE */
  uint64_t is_variable;
};

enum heddle_code_kind {
  HEDDLE_CODE_END,
  HEDDLE_CODE_PTX, /* ends in a NUL */
  HEDDLE_CODE_CUBIN,
  HEDDLE_CODE_EMULATOR, /* a shared object */
  HEDDLE_CODE_LIBRARY,  /* an archive that the PTX must be linked with */
  /* For -fheddle-jit: the LLVM bitcode that those two were made from. */
  HEDDLE_CODE_PTX_IR,
  HEDDLE_CODE_EMULATOR_IR,
  HEDDLE_CODE_TUNING, /* an array of struct heddle_tuned */
  /* The rest are for any module but the first. Each is names, with a newline
     after each name and a NUL at the end. */
  HEDDLE_CODE_KERNELS,
  HEDDLE_CODE_LAZY_KERNELS, /* the module is loaded when one is asked for */
  /* The first module's variables that it has in its own table of bindings. */
  HEDDLE_CODE_PTX_IMPORTS,
  HEDDLE_CODE_EMULATOR_IMPORTS
};

/* PTX has this if it was built with -g. */
#define HEDDLE_PTX_LINE "\t.loc\t"

/* A specialised kernel finds the image's variables through this table. */
#define HEDDLE_LINKS_SYMBOL "heddle_links"

/* The device addresses of an image's variables, by their numbers. The run-time
   library fills it in, and the code reaches the bound ones through it. */
#define HEDDLE_BINDINGS_SYMBOL "heddle_bindings"

/* Likewise, the places where an initialiser has the address of one. */
#define HEDDLE_RELOCATIONS_SYMBOL "heddle_relocations"

struct heddle_relocation {
  void *place;
  uint64_t variable;
  int64_t addend;
};

/* PTX for this runs on every later GPU too. */
enum { HEDDLE_OLDEST_ARCHITECTURE = 75 };

/* A module's codes end in a HEDDLE_CODE_END, whose bytes are the codes of the
   next module, or null. The first has all the variables of the image, and the
   kernels that no other lists. */
struct heddle_code {
  uint32_t kind;
  uint32_t architecture; /* 90 for sm_90 */
  const void *bytes;
  uint64_t size;
};

/* What a region's kernels do with the memory that a slot points to. A slot's
   byte has that, and above it what they do through the pointer that this memory
   starts with. */
enum heddle_slot_use {
  HEDDLE_SLOT_UNUSED, /* nothing, or they get it as inputs */
  HEDDLE_SLOT_COPY,   /* they take it as inputs if they can, and else read it */
  HEDDLE_SLOT_READ,   /* read it, and store the pointer nowhere */
  HEDDLE_SLOT_RESULT, /* one thread updates it once, without atomics */
  HEDDLE_SLOT_ANY
};

enum { HEDDLE_USE_MASK = 0xf, HEDDLE_POINTEE_SHIFT = 4 };

/* A kernel parameter: a slot's value if SIZE is 0, or else up to 8 bytes, zero
   extended, of the object that it points to. For HEDDLE_SLOT_COPY, one of this
   size says whether those bytes are there. If so the slot's value is only an
   address where HEDDLE_COUNTER_BYTES may be read. */
enum { HEDDLE_INPUT_HAS_COPY = 255 };

/* An input of this size belongs to no slot. It is the word of the geometry's
   reciprocals that its offset numbers. */
enum { HEDDLE_INPUT_RECIPROCAL = 254, HEDDLE_RECIPROCALS = 8 };

struct heddle_input {
  uint32_t slot;
  uint32_t offset;
  uint32_t size;
};

enum { HEDDLE_SETTINGS = 7, HEDDLE_COUNTER_BYTES = 4096 };

/* A kernel's parameters are these 8-byte words and then one for each input.
   An emulator kernel takes a pointer to them. */
struct heddle_parameters {
  uint64_t slots; /* their array, on the device */
  /* Device memory that no concurrent launch uses. Its first
     HEDDLE_COUNTER_BYTES are zero, and the kernel leaves them so. */
  uint64_t scratch;
  uint64_t settings[HEDDLE_SETTINGS];
};

/* A variant's stack_bytes includes this much, which OMP_STACKSIZE_DEV replaces.
 */
enum { HEDDLE_USUAL_STACK_BYTES = 8192 };

struct heddle_variant {
  const char *symbol;
  const char *scheme;
  uint32_t stack_bytes; /* for a thread; 0 where the call graph bounds it */
  uint32_t uses_heap;
  uint32_t prints;
  uint32_t uses_variables; /* that can change, other than heddle_device */
};

/* What tuning may vary. */
enum heddle_tunable {
  HEDDLE_TUNE_PLAN,      /* a variant's number, from 1 */
  HEDDLE_TUNE_WIDTH,     /* of a team, or the lanes of an iteration */
  HEDDLE_TUNE_THREADS,   /* in a block */
  HEDDLE_TUNE_ROW,       /* of those, along the first of three axes */
  HEDDLE_TUNE_SHUT,      /* 1: no array has a window in shared memory */
  HEDDLE_TUNE_REVERSE,   /* 1: blocks run against the last kernel's order */
  HEDDLE_TUNE_REGISTERS, /* the most for a thread */
  HEDDLE_TUNABLES
};

/* One way to launch a region. A value of 0 leaves the choice to the policy. */
struct heddle_candidate {
  uint16_t values[HEDDLE_TUNABLES];
};

/* What a tuning file says for one region and one class of sizes. */
struct heddle_tuned {
  uint64_t checksum, size_class;
  struct heddle_candidate candidate;
  uint16_t unused;
};

/* In the first setting of a kernel that allows HEDDLE_TUNE_REVERSE. */
#define HEDDLE_REVERSED ((uint64_t)1 << 31)

/* What is known when a region is about to be launched. */
struct heddle_request {
  /* The arguments of GOMP_target_ext, one for each slot, or null. They are the
     host's view, so what is read through them is only an estimate. */
  void *const *host_addresses;
  const size_t *sizes;
  void *const *host_variables; /* one for each of the image's; may hold nulls */
  int64_t num_teams;           /* 0 or less: absent or not known on the host */
  int64_t thread_limit;        /* likewise */
  uint32_t usual_threads;      /* where no clause gives a number; or 0 */
  uint32_t multiprocessors;
  /* How many blocks of a variant the whole device holds at once; at least 1. */
  uint32_t (*resident_blocks)(const struct heddle_request *request,
                              uint32_t variant, uint32_t threads,
                              uint32_t shared_bytes);
  uint64_t (*device_address)(const struct heddle_request *request,
                             uint32_t slot);
  /* From that address to the end of the object that holds it, or 0. */
  uint64_t (*present_bytes)(const struct heddle_request *request,
                            uint32_t slot);
  /* Exactly what the kernel gets for that input. */
  uint64_t (*read_input)(const struct heddle_request *request,
                         const struct heddle_input *input);
  /* True only if all SIZE bytes are certainly device memory. */
  uint32_t (*is_readable)(const struct heddle_request *request,
                          uint64_t address, uint64_t size);
  /* Two host objects may have one device copy, by omp_target_associate_ptr. */
  uint32_t has_associations;
  uint32_t can_cooperate; /* the device has cooperative launches */
  uint64_t memory_bytes;
  uint64_t guessed_room_bytes; /* for a thread's arrays of unknown size */
  /* Whether the device can spare a stack of that size for every thread. */
  uint32_t (*reserve_stack)(const struct heddle_request *request,
                            uint64_t bytes);
  struct heddle_candidate candidate; /* taken as far as it is legal */
};

struct heddle_geometry {
  uint32_t variant;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  uint32_t team_width;    /* for the trace */
  uint32_t cooperative;   /* all blocks must be resident at once */
  uint64_t scratch_bytes; /* beyond the counters */
  uint64_t settings[HEDDLE_SETTINGS];
  uint64_t reciprocals[HEDDLE_RECIPROCALS];
  uint64_t stack_bytes;  /* for each thread, beyond the variant's */
  uint64_t room_bytes;   /* for a thread's arrays, for the trace */
  uint32_t window_bytes; /* of arrays in shared memory, for the trace */
  /* Masks of the tunables that have a meaning here, and of those among them
     that change no bit of any result. */
  uint16_t tunables, exact_tunables;
  struct heddle_candidate candidate; /* as it has turned out */
  uint64_t size_class; /* launches that share it should want one candidate */
};

/* Regions with no slots that no host table names. Those whose names start with
   the first run in order when a device loads the image, and the second runs
   before it is unloaded. */
#define HEDDLE_CONSTRUCTOR_PREFIX "heddle.construct."
#define HEDDLE_DESTRUCTOR_NAME "heddle.destroy"

enum heddle_trait {
  HEDDLE_READS_SLOTS = 1, /* from device memory, and not only as inputs */
  HEDDLE_NEVER_POLLS =
      2,              /* so it ends whatever the host and other regions do */
  HEDDLE_QUIET = 4,   /* it prints nothing, and waits for nothing outside */
  HEDDLE_CONFINED = 8 /* it follows no pointers but those in its slots */
};

struct heddle_region {
  const char *name; /* in the host table */
  const char *file;
  uint32_t line;
  uint32_t slot_count;
  uint32_t input_count;
  uint32_t variant_count;
  uint32_t traits;
  uint32_t library; /* whose region it is, counted from 1; 0 for the image's */
  const uint8_t *slot_uses;
  const struct heddle_input *inputs;
  const struct heddle_variant *variants;
  /* The policy's launch-time half travels with the kernels that it knows. */
  void (*configure)(const struct heddle_request *request,
                    struct heddle_geometry *geometry);
  uint64_t checksum; /* of its code and its plans */
};

enum heddle_variable_flag {
  HEDDLE_IS_BOUND = 1,    /* the device's one copy may be another image's */
  HEDDLE_IS_IMPORTED = 2, /* and it is, since the code has none */
  HEDDLE_IS_TYPE_TABLE = 4,
  HEDDLE_IS_CALLED_THROUGH = 8, /* it holds functions that the code may call */
  HEDDLE_IS_HOST_ADDRESS =
      16 /* it is bound to a function or table of the host's */
};

struct heddle_variable {
  const char *name;        /* in the host table, if it is there */
  const char *symbol;      /* in the code */
  const char *host_symbol; /* null unless it is exported */
  uint64_t size;
  uint32_t library; /* that it is local to; counted as for a region */
  uint32_t flags;
};

/* A constant that the image has copied from a library. */
struct heddle_constant {
  const char *host_symbol;
  uint64_t size;
  uint64_t checksum; /* of its bytes at the time */
};

/* FNV-1a. */
static inline uint64_t heddle_bytes_checksum(const void *bytes, uint64_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (uint64_t i = 0; i < size; i++)
    // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): bytes of a wider object
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
  return hash;
}

/* A shared library that the image was linked with. */
struct heddle_library {
  const char *name;
  const uint32_t *units; /* the checksums of those that it has copied from */
  uint32_t unit_count;
  uint32_t is_adopted; /* the image can stand in for the library's own */
};

enum heddle_image_trait {
  HEDDLE_TAKES_POINTERS = 1, /* to functions */
  HEDDLE_CALLS_POINTERS = 2,
  HEDDLE_IS_INCOMPLETE = 4, /* it lacks code that a later link is to supply */
  HEDDLE_SHARES_MEMORY = 8, /* it requires the device to reach the host's */
  HEDDLE_CALLS_HOST = 16    /* through a mailbox */
};

struct heddle_image {
  uint32_t magic;
  uint32_t version;
  uint32_t region_count;
  uint32_t variable_count;
  const struct heddle_region *regions;
  const struct heddle_variable *variables;
  const struct heddle_code *codes; /* up to a HEDDLE_CODE_END */
  uint32_t traits;
  uint32_t unit_count;
  uint32_t library_count;
  uint32_t constant_count;
  const uint32_t *units; /* a library's: the checksums of its neutral IR */
  const struct heddle_library *libraries;
  const struct heddle_constant *constants;
  /* Calls DLSYM with RTLD_DEFAULT, whose meaning depends on who calls. A linker
     would refuse a reference to a library that is not on its command line. */
  void *(*look_up)(void *(*dlsym)(void *, const char *), const char *symbol);
};

enum heddle_stop_kind {
  HEDDLE_RUNNING,
  HEDDLE_STOP_ERROR, /* print the message after the region's place, and fail */
  HEDDLE_STOP_ABORT, /* print the message, if any, and abort */
  HEDDLE_STOP_EXIT   /* print the message, if any, and exit with the status */
};

/* Host memory where the first thread to end the program says why. */
struct heddle_stop {
  uint32_t kind;
  int32_t status;
  char message[1016];
  char full_heap[256]; /* the file and line of an allocation that has failed */
  /* What a region has set for later ones, or 0. */
  uint32_t teams, teams_thread_limit;
};

/* A ring in host memory for what kernels print. A thread reserves the words for
   a piece of text, waits until the host has taken what was in them, and writes
   each at once. A word's low byte has the count of the others that are text,
   and a flag on a piece's last word. The host zeroes those that it takes. */
enum {
  HEDDLE_OUTPUT_WORDS = 1 << 18,
  HEDDLE_OUTPUT_WORD_BYTES = 7,
  HEDDLE_OUTPUT_LAST = 8
};

struct heddle_output {
  uint64_t words[HEDDLE_OUTPUT_WORDS];
  uint64_t taken;
};

/* In device memory, since atomics need not reach the host's. */
struct heddle_output_counts {
  uint64_t reserved, taken;
  uint32_t is_fetching;
};

/* Host memory by which one thread at a time has the host run a region. The
   thread describes that and gives the host its turn. The host asks for copies
   between PLACE and BYTES, getting its turn back after each, and ends with
   HEDDLE_IDLE. */
enum heddle_mail {
  HEDDLE_IDLE,
  HEDDLE_HOSTS_TURN,
  HEDDLE_SEND,
  HEDDLE_RECEIVE
};

struct heddle_mailbox {
  uint32_t request;
  uint64_t count;
  void *region, *addresses, *sizes, *kinds;
  char *place;
  uint64_t size;
  char bytes[1 << 16];
};

/* A device variable that is filled in when the code is loaded, if it has it. */
#define HEDDLE_DEVICE_SYMBOL "heddle_device"

struct heddle_device {
  int32_t number;
  int32_t count;
  struct heddle_stop *stop;
  uint32_t spin_seconds; /* how long a thread may spin before it gives up */
  uint32_t trace;        /* HEDDLE_TRACE, for launches from the device */
  uint32_t cancellation; /* OpenMP's global control variables */
  int32_t max_task_priority;
  uint32_t teams, teams_thread_limit, thread_limit, threads; /* or 0 */
  uint64_t stack_bytes; /* what recursion may take in each thread */
  uint64_t heap_bytes;
  struct heddle_output *output; /* null unless a region prints */
  struct heddle_output_counts *output_counts;
  struct heddle_mailbox *mailbox; /* null unless the image calls the host */
};

/* What malloc puts before an object on the device. The host does the same for
   a firstprivate copy, which has no block to free. */
struct heddle_heap_header {
  void *block;
  uint64_t size;
} __attribute__((aligned(16)));

/* Like heddle_device, a pointer to a 64-bit count of the tasks that have taken
   nestable locks. All the images on a device share it, as they may share a
   lock. */
#define HEDDLE_LOCK_OWNERS_SYMBOL "heddle_lock_owners"

/* Beside libgomp's, in heddle_target's flags: the compiler may have dropped the
   construct's depend clauses. */
enum { HEDDLE_DEPENDENCES_LOST = 1 << 30 };

/* Likewise, in objects of neutral IR 1: arrays' bounds are implicit maps of the
   compiler's temporaries, rather than values. */
enum { HEDDLE_BOUNDS_ARE_MAPPED = 1 << 29 };

/* Likewise: after the array of kinds comes a string for each slot, which is its
   variable's name or empty. */
enum { HEDDLE_NAMES_FOLLOW_KINDS = 1 << 28 };

/* A program that has no image calls this for each kind of device that it was
   linked for, with HEDDLE_CODE_PTX or HEDDLE_CODE_EMULATOR. */
void heddle_allow(uint32_t kind);

/* The run-time library exports these. An image's constructor and destructor
   call the first two. Host code calls the third in place of GOMP_target_ext. */
void heddle_register(const struct heddle_image *image,
                     const struct heddle_host_entry *table,
                     const struct heddle_host_entry *table_end);
void heddle_unregister(const struct heddle_image *image);
void heddle_target(int device, void (*region)(void *), size_t slot_count,
                   void **host_addresses, size_t *sizes, unsigned short *kinds,
                   unsigned flags, void **depend, void **arguments);

/* Host code calls these around constructs that follow one another with nothing
   between them that could tell whether they have ended. The first lets the
   next construct, or the function with that TOKEN, return before the device has
   done its work; such a function asks with the second. */
enum { HEDDLE_NEXT_CONSTRUCT = 1 };
void heddle_run_ahead(uint64_t token);
int heddle_may_run_ahead(uint64_t token);
void heddle_catch_up(int is_excused);
/* Catches up if that work may use memory that the host can reach. */
void heddle_guard_memory(void);

#endif
