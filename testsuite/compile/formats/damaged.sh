# Device code that is damaged, or from a later Heddle, stops the link.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
heddle-gcc -fopenmp -c main.c
objcopy --dump-section .heddle.ir=units main.o

# refuses_after PATTERN FILTER...
refuses_after() {
  "${@:2}" <units >damaged
  objcopy --update-section .heddle.ir=damaged main.o damaged.o
  refuses "$1" heddle-gcc -fopenmp damaged.o
  [[ ! -e a.out ]]
}
refuses_after 'of main.c is corrupt; compile it again' sed '0,/store i32/s//store i16/'
refuses_after 'of main.c is corrupt' sed '1s/^;/:/'
refuses_after 'of main.c has format 99, .* upgrade Heddle' sed '1s/ir [0-9]*/ir 99/'
refuses_after 'is truncated' head -c 400
refuses_after 'holds no device code' tr -c '\0' '\0'
refuses_after 'of main.c is corrupt' sed '1s/ [0-9]*$//'

# The checksum is right, but the IR is not.
cat >misspell.c <<'END'
#include "markers.h"
#include <stdio.h>
int main(void) {
  const char *lines = "source_filename = \"main.c\"\nrefine void @f()\n";
  printf(HEDDLE_IR_HEADER "%d %u\n%s%c", HEDDLE_IR_VERSION, heddle_ir_checksum(lines), lines, 0);
}
END
gcc -I"$TOP/include" misspell.c -o misspell
refuses_after 'of main.c cannot be read' ./misspell
has_no_temporaries

gcc -I"$TOP/include" "$TOP/testsuite/compile/formats/parts/write-events.c" -o write-events
./write-events >events
profile_of() {
  # shellcheck disable=SC2016
  heddle profile sh -c '"$@" >>"$HEDDLE_PROFILE_EVENTS"' - "$@" events
}
prints 'steps.c:[0-9]+ +5 ' profile_of cat
prints 'steps.c:[0-9]+ +[1-4] ' profile_of head -c 1000
refuses 'profile has format 99, and not 2' profile_of sed '1s/^\x02/\x63/'
refuses 'profile is damaged' profile_of sed 's/emulator0\x00*/emulator0.......\x00/'
