/* BLAKE2b with 256 bits of output, as RFC 7693 defines it. */
#ifndef HEDDLE_DRIVER_DIGEST_H
#define HEDDLE_DRIVER_DIGEST_H

#include "driver/files.h"

enum { DIGEST_LENGTH = 64 };

/* In hexadecimal, as "b2sum -l 256" prints it. */
char *digest_of(struct bytes bytes);

#endif
