# The link runs as many jobs at once as it may and no more, gives make's tokens
# back, and makes and says the same with any number.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
# shellcheck source=testsuite/compile/driver/parts/regions.sh
. "$TOP/testsuite/compile/driver/parts/regions.sh"

write_regions 4 >main.c
heddle-gcc -O2 -fopenmp -c main.c
link='heddle-gcc -fopenmp -foffload=emulator -fheddle-partition=max -fopt-info-omp main.o -o main'

# Each part's llc waits until WANTED have been there at once.
cat >meet <<'END'
touch present/$$
for ((i = 0; i < 600; i++)); do
  present=(present/*)
  echo ${#present[@]} >>counts
  grep -qx "$WANTED" counts && break
  sleep 0.1
done
rm present/$$
END
mkdir present
wrap_llc '[[ $* != */part-* ]] || bash meet'

# runs_at_once COUNT COMMAND...
runs_at_once() {
  : >counts
  WANTED=$1 "${@:2}" 2>messages || fail "$(<messages)"
  [[ $(sort -n counts | tail -n 1) == "$1" ]] || fail "not $1 at once: $(xargs <counts)"
  [[ -e expected ]] || { cp main expected && cp messages remarks; }
  if ! cmp main expected || ! diff messages remarks; then fail 'the jobs show'; fi
}

HEDDLE_LINK_JOBS=1 runs_at_once 1 sh -c "$link"
HEDDLE_LINK_JOBS=3 runs_at_once 3 sh -c "$link"
offloads ./main
HEDDLE_LINK_JOBS=0 refuses 'HEDDLE_LINK_JOBS.*from 1' sh -c "$link"

# make complains of a token that is not given back.
printf 'all:\n\t+%s\n' "$link" >Makefile
runs_at_once 3 make -s -j3
runs_at_once 1 make -s -j1

# A jobserver of make 4.4's kind, with two tokens.
mkfifo tokens
exec 7<>tokens
has_tokens() {
  local found
  read -r -t 1 -N 2 -u 7 found && [[ $found == ab || $found == ba ]] && ! read -r -t 0 -u 7
}
export MAKEFLAGS="-j8 --jobserver-auth=fifo:$PWD/tokens"
printf ab >&7
runs_at_once 3 sh -c "$link" 7>&-
has_tokens

# They come back when a part fails, which is said once, or on a signal.
printf ab >&7
HEDDLE_LLC=false refuses 'false failed' sh -c "$link"
has_tokens
printf ab >&7
[[ $(HEDDLE_LLC=false sh -c "$link" 2>&1 | grep -c 'false failed' || :) == 1 ]]
: >counts
set -m
WANTED=9 sh -c "$link" 2>messages &
set +m
for _ in {1..600}; do grep -qx 3 counts || sleep 0.1; done
kill -TERM -- -$!
if wait $!; then fail 'the link went on'; fi
for _ in {1..100}; do [[ ! $(find . -name '.heddle-*') ]] || sleep 0.1; done
has_tokens
has_no_temporaries
rm -f present/*

# Descriptors that are not make's any more are left alone.
echo data >file
MAKEFLAGS='-j1 --jobserver-auth=8,9' runs_at_once 1 sh -c "$link" 8<file 9<file
[[ $(<file) == data ]]
