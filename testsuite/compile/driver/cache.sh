# The link's cache saves work, and nothing else shows that it is there: not in
# the output, nor in the messages, whatever state it is in.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
# shellcheck source=testsuite/compile/driver/parts/regions.sh
. "$TOP/testsuite/compile/driver/parts/regions.sh"

unset HEDDLE_LINK_CACHE
export HEDDLE_CACHE_DIR=$PWD/cache
wrap_llc 'echo >>compiled'
flags=(-O2 -fopenmp -fopt-info-omp -fheddle-partition=max '-foffload=nvptx,emulator')

# links RUNS [OPTION...]: it runs llc so often, and does as with no cache.
links() {
  : >compiled
  heddle-gcc "${flags[@]}" main.o -o main "${@:2}" 2>messages || fail "$(<messages)"
  [[ $(wc -l <compiled) == "$1" ]] || fail "llc ran $(wc -l <compiled) times, not $1"
  if ! cmp main expected || ! diff messages remarks; then fail 'the cache shows'; fi
}

# expect [OPTION...]
expect() {
  heddle-gcc "${flags[@]}" -c main.c "$@"
  HEDDLE_LINK_CACHE=0 heddle-gcc "${flags[@]}" main.o -o main "$@" 2>remarks
  mv main expected
}

# There are three parts, for each of two devices, and the image.
write_regions 3 >main.c
expect
[[ ! -e cache ]]
links 7
links 0
offloads ./main
heddle-gcc "${flags[@]}" -fheddle-partition=one main.o -o whole 2>&1 | diff - remarks

# A change costs only what it touches, and the image, which has the new names.
echo 'void on_the_host(void) {}' >>main.c
expect
links 1
sed -i 's/+ 20 + 2;/+ 22 + 1;/; s/27 + 2;/30;/' main.c
expect
links 3
offloads ./main

# Options, tools and the times that ptxas stores are part of the key.
expect -fheddle-coarsen=2
links 7 -fheddle-coarsen=2
touch llc
links 7 -fheddle-coarsen=2
flags=(-O2 -fopenmp -g -save-temps)
write_program main.c
expect
links 2
touch -d @1000 main.c
expect
mv main.ptx first.ptx
links 0
cmp main.ptx first.ptx

flags=(-O2 -fopenmp)
expect
damages=(': >' 'truncate -s -1' 'sed -i s/entry/Entry/' "cp $PWD/first.ptx")
for damage in "${damages[@]}"; do
  rm -r cache
  links 2
  for entry in cache/link/*; do eval "$damage $entry"; done
  links 2
  links 0
done
for entry in cache/link/*; do rm "$entry" && mkdir "$entry"; done
links 2

# Entries that others could have written are not used.
rm -r cache
links 2
chmod g+w cache/link
links 2
chmod g-w cache/link && chmod o+w cache/link/*
links 2

# A read-only cache still serves. That and a full one take nothing more.
gcc -shared -fPIC "$TOP/testsuite/compile/driver/parts/refuse-files.c" -o full.so
gcc -shared -fPIC -DREAD_ONLY "$TOP/testsuite/compile/driver/parts/refuse-files.c" -o fixed.so
chmod -R a-w cache
links 0
chmod -R u+w cache && rm -r cache
for disk in full fixed; do LD_PRELOAD=$PWD/$disk.so links 2; done
[[ $(ls cache/link) == ledger ]]
HEDDLE_CACHE_DIR=$PWD/main.c/cache links 2

# Links share it, and it keeps to its size by dropping what is oldest.
rm -r cache
for i in 1 2 3; do
  mkdir "$i" && heddle-gcc "${flags[@]}" main.o -o "$i/main" &
done
wait
for i in 1 2 3; do cmp "$i/main" expected; done
export HEDDLE_LINK_CACHE=96K
for i in {1..24}; do head -c 4000 /dev/zero >"cache/link/$(printf %064d "$i")"; done
touch -d @1000 cache/link/0000000*
rm cache/link/ledger
heddle-gcc "${flags[@]}" -fheddle-coarsen=2 main.o -o other
(($(cat cache/link/* | wc -c) <= 96 * 1024))
links 0
HEDDLE_LINK_CACHE=much refuses 'HEDDLE_LINK_CACHE.*500M' heddle-gcc main.o
has_no_temporaries
