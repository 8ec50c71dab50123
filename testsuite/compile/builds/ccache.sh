# ccache keeps device code and tells Heddle's options apart, in front of Heddle
# or behind it.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

hits() {
  ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'
}

# caches COMPILER...
caches() {
  export CCACHE_DIR=$PWD/cache$((++round))
  "$@" -fopenmp -foffload=disable -c main.c
  "$@" -fopenmp -fheddle-scheme=serial -c main.c
  "$@" -fopenmp -c main.c
  [[ $(hits) == 0 ]]
  rm main.o
  "$@" -fopenmp -c main.c
  [[ $(hits) == 1 ]]
  "$@" -fopenmp -foffload=emulator main.o
  offloads ./a.out
}

round=0
write_program main.c
mkdir masquerade
ln -s "$(command -v ccache)" masquerade/gcc
caches ccache heddle-gcc
export HEDDLE_GCC=gcc # and not a full path
PATH=$PWD/masquerade:$PATH caches heddle-gcc
eval "$(heddle env)"
PATH=$PWD/masquerade:$PATH caches gcc
