/* Reads the file that "heddle tune" writes. */
#ifndef HEDDLE_DRIVER_TUNING_FILE_H
#define HEDDLE_DRIVER_TUNING_FILE_H

#include "driver/files.h"

/* Returns an array of struct heddle_tuned. IMAGE is the object that describes
   the program's regions. Warns of each entry that it passes over. */
struct bytes read_tuning_file(const char *path, struct bytes image);

#endif
