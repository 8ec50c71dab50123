# shellcheck shell=bash source=testsuite/compile/policy/parts/yardstick.sh
# The trip counts, strides and reductions that objects' IR gives back.
. "$TOP/testsuite/compile/policy/parts/yardstick.sh"

for source in "$TOP"/bench/yardstick/*.c; do
  name=$(basename "$source" .c)
  read_kernel "$name"
  lower --describe "$name.units" |
    awk -v name="$name" '/^[^ ]/ { own = !/yardstick\.h/; $0 = name ":" } own'
done >found
diff -u "$TOP/testsuite/compile/policy/parts/descriptions" found
