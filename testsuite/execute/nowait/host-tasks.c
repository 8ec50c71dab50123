// LEVELS: -O2
// ENV: HEDDLE_EMULATOR_DEVICES=2
#define TASKS
#include "order.c" // NOLINT(bugprone-suspicious-include)
