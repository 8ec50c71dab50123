// 'init', 'set' and 'shutdown', which GCC alone ignores.
// ENV: HEDDLE_EMULATOR_DEVICES=2
// FLAGS: -Wall -Wextra -Werror
// LEVELS: -O2
#include "parts/settings.h"

int main(void) { check_settings(); }
