/* The -fheddle- options, which the driver checks and the link step obeys. */
#ifndef HEDDLE_DRIVER_HEDDLE_FLAGS_H
#define HEDDLE_DRIVER_HEDDLE_FLAGS_H

/* FLAG as the link step reads it. If it is bad, fails and lists the choices. */
const char *check_heddle_flag(const char *flag);

/* All of Heddle's options, for --help. */
void print_options(void);

#endif
