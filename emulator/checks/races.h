/* Finds data races, from a few recent accesses to each word of memory. */
#ifndef HEDDLE_EMULATOR_CHECKS_RACES_H
#define HEDDLE_EMULATOR_CHECKS_RACES_H

#include "emulator/checks/sections.h"

/* The arguments are those of heddle_port_check_access. */
void check_for_race(struct section *section, const void *address, size_t size,
                    uint32_t how, const char *action);

#endif
