# Wherever a link runs out of room, it says so, and leaves the older output and
# nothing else. A limit on the size of files stands in for the disk.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
echo 'char larger_than_any_temporary_file[1 << 20] = {1};' >>main.c
heddle-gcc -fopenmp -c main.c

# link_within KIB TARGET
link_within() (
  trap '' XFSZ
  ulimit -f "$1"
  heddle-gcc -fopenmp -foffload="$2" main.o -o main
)

# The linker may be silent about a failure in the last KiB.
for target in disable emulator; do
  link_within unlimited $target
  size=$(wc -c <main)
  echo older >main
  for kib in 8 $(((size - 1) / 1024)); do
    refuses 'File too large|cannot write main: .*full disk' link_within "$kib" $target
    [[ $(<main) == older ]]
    has_no_temporaries
  done
done
