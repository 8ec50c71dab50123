# Awkward names, response files and standard input work like clean input.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

mkdir 'a folder é"'
write_program main.c
sed 's/$/\r/' main.c >'a folder é"/main file.c'
printf '%s\r\n' -foffload=emulator "'a folder é\"/main file.c'" >inner
printf '%s\r\n' '-fopenmp @inner' "-o 'a folder é\"/the program'" >outer
is_silent heddle-gcc @outer
offloads './a folder é"/the program'

is_silent heddle-gcc -fopenmp -foffload=emulator -x c - -o piped <main.c
offloads ./piped

# More than one command line can hold.
: >empty.c
gcc -c empty.c
long=$(printf './%.0s' {1..1000})empty.o
for _ in {1..1200}; do echo "$long"; done >objects
is_silent heddle-gcc -fopenmp -foffload=emulator main.c @objects -o long
offloads ./long

echo @loop >loop
refuses 'loop includes itself' heddle-gcc @loop
has_no_temporaries
