/* What is present on a device. A storage is a block of the device's memory that
   mirrors a span of the host's. The entries in it are the parts that are
   present. For map(s.a, s.c), the storage covers all of s, so that s.b finds
   its place if it comes later, and two entries share one count.

   No two storages overlap on the host, nor do two entries of one. */
#ifndef HEDDLE_TABLE_H
#define HEDDLE_TABLE_H

#include "libgomp-nvptx/devices/streams.h"

/* Of declare target variables, and of associated memory. */
#define PERMANENT SIZE_MAX

struct count {
  size_t references;
  unsigned entries;
  /* Constructs, by their serial numbers. Each changes a count only once. */
  uint64_t creator, changer;
  size_t dynamic; /* those of the references that 'enter data' made */
};

struct entry {
  struct span span;
  struct count *count;
};

/* A pointer whose device copy differs from the host's. No copy of the object
   around it touches it. A descriptor's has the bounds too. */
struct attachment {
  struct span span;
  char *bytes; /* as the host had them */
  char *value; /* as the device has it */
  intptr_t bias;
  unsigned count; /* of OpenACC's data constructs that have attached it */
  bool is_fortran;
  bool is_lasting; /* a data construct made it */
  bool is_devices; /* it was null, and a region may have allocated it since */
  bool is_reassigned; /* an OpenACC region may have made it lead elsewhere */
};

enum access_flag {
  READS = 1 << 0,
  WRITES = 1 << 1,
  FILLS = 1 << 2,     /* as part of mapping, which every thread may rely on */
  EXCLUDES = 1 << 3,  /* it comes after all others */
  REDUCES = 1 << 4,   /* without atomics, so such accesses take turns */
  MAY_POLL = 1 << 5,  /* it may wait for a later one */
  HAS_DEPEND = 1 << 6 /* the program says what follows it */
};

/* By an operation that may not have ended. */
struct access {
  struct span span;
  unsigned flags;
  struct event event;
};

struct storage {
  struct storage *left, *right;
  unsigned priority;
  struct span span;
  uintptr_t shift; /* from a host address to the device's */
  void *memory;    /* to free, or null */
  /* The lowest that a pointer to this array may be, though it is not mapped. */
  uintptr_t base;
  bool is_associated;
  VECTOR(struct entry) entries; /* These two are in order. */
  VECTOR(struct attachment) attachments;
  VECTOR(struct access) accesses;

  /* For the construct that holds the table's lock. */
  bool is_new, is_losing_entries;
  uint8_t use;
  size_t alignment;
  struct count *new_count; /* if the serial number is its own */
  uint64_t new_count_serial;
  char *image; /* on the host, if it is among a kernel's arguments */
};

/* A declare target link variable, and the device's pointer to it. */
struct link {
  struct span span;
  void *pointer;
  uintptr_t address; /* that it holds */
  struct event last_use;
};

struct table {
  pthread_mutex_t lock;
  struct storage *root;
  VECTOR(struct link) links;
  uint64_t serial;
  uint64_t version; /* changes when what is present may have, or where */
};

/* Returns it locked. */
struct table *lock_table(const struct device *device);
/* The same, for a caller that sees to its version. */
struct table *lock_table_as_is(const struct device *device);

/* The first that ends after ADDRESS, or null. */
struct storage *storage_from(const struct table *table, uintptr_t address);
struct storage *add_storage(struct table *table, struct span span);
/* Returns false if entries are in the way of a new storage for SPAN. */
bool make_way(struct table *table, struct span span);
/* Its memory is the caller's to free. */
void remove_storage(struct table *table, struct storage *storage);

#define EACH_STORAGE(name, table, within)                                      \
  for (struct storage *name = storage_from(table, (within).start);             \
       name && name->span.start < end_of(within);                              \
       name = end_of(name->span) < end_of(within)                              \
                  ? storage_from(table, end_of(name->span))                    \
                  : NULL)

/* In an ordered vector whose items start with a span: the first that ends after
   ADDRESS. */
size_t index_from(const void *items, size_t count, size_t size,
                  uintptr_t address);
#define INDEX_FROM(vector, address)                                            \
  index_from((vector).items, (vector).count, sizeof *(vector).items, address)

#define EACH_WITHIN(name, vector, within)                                      \
  for (__auto_type name =                                                      \
           (vector).items                                                      \
               ? (vector).items + INDEX_FROM(vector, (within).start)           \
               : NULL;                                                         \
       name && name < (vector).items + (vector).count &&                       \
       name->span.start < end_of(within);                                      \
       name++)

/* Null if there is none. STORAGE may be null too. */
struct entry *entry_at(const struct storage *storage, uintptr_t address);
bool has_entries(const struct storage *storage, struct span within);

#endif
