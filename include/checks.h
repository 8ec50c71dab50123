/* What the checks that the link step puts in emulator code ask of the emulator.
   Executables hold that code, so this is a stored format, part of the image's:
   add to it, and change nothing. */
#ifndef HEDDLE_CHECKS_H
#define HEDDLE_CHECKS_H

#include <stdint.h>

/* A line of the user's. Each has one of these in a module. */
struct heddle_place {
  uint32_t line;
  char file[];
};

/* Where the running thread is. Code stores it before whatever can fault or
   wait, and the device runtime leaves it alone. */
extern const struct heddle_place *heddle_port_place;

/* Holds all memory that kernels may use, except for modules' own variables. */
extern struct heddle_range {
  uintptr_t start, size;
} heddle_port_range;

/* Stops the launch unless the SIZE bytes at ADDRESS are the device's. ACTION
   is for the report, as in "a read through 's.data'". */
void heddle_port_check_address(const void *address, uint64_t size,
                               const char *action);

/* Before each OpenMP barrier, and with null after it. */
void heddle_port_note_barrier(const struct heddle_place *place);

#endif
