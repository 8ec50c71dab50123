# shellcheck shell=bash source=testsuite/compile/policy/parts/yardstick.sh
# No scheme is refused for a nested yardstick kernel without team-local arrays.
. "$TOP/testsuite/compile/policy/parts/yardstick.sh"

for name in orphaned prop0 prop1_nested spmv_skewed; do
  read_kernel "$name"
  for scheme in serial if-master busy-wait split dynamic; do
    prints "/$name.c:[0-9:]+ optimized: $scheme .*: the scheme was forced" \
      lower --output=. "-fheddle-scheme=$scheme" -fopt-info-omp "$name.units"
  done
done
