# Our parsers take or refuse mutants of their input, cleanly under
# AddressSanitizer and UndefinedBehaviorSanitizer. TRIALS makes a longer run.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

parts=$TOP/testsuite/compile/formats/parts

# build NAME SOURCE...: with the rest of the driver's files as they were built.
build() {
  gcc -std=c11 -D_GNU_SOURCE -DPACKAGE_VERSION='""' -g1 -fsanitize=address,undefined \
    -fno-sanitize-recover=all -I"$TOP" -I"$TOP/include" -I"$BUILD" \
    "$parts"/{mutator,"$1"}.c "${@:2}" -pthread -ldl -o "$1"
}
build driver-parsers "$TOP"/driver/{heddle-flags,options,response,words}.c \
  "$TOP"/driver/{link/{device-image,section},heddle/profile-*}.c \
  "$BUILD"/{driver/libdriver,support/libsupport}.a
build plugin-parsers "$TOP"/libgomp-nvptx/{launch/cache,report,settings}.c

cat >response <<'END'
-fopenmp -foffload=nvptx,Emulator "-foffload-options=nvptx-none=-lm -march=sm_80,sm_90"
-fheddle-width=32 -fheddle-scheme=split -o 'a b' c\ d.c -fopt-info-omp -foffload=-g -Xlinker
END
printf '%s\n' HEDDLE_{DEVICE=gpu,TRACE=true,'HEAP_SIZE= 512 m',GPU_PER_RANK=1} \
  HEDDLE_{EMULATOR_DEVICES=64,JIT_LAUNCHES=2147483647} SLURM_LOCALID=3 \
  OMP_STACKSIZE_DEV=17179869183G >settings
cat >small.c <<'END'
void elsewhere(void);
const char unit[] __attribute__((section(".heddle.ir"))) =
    "\"heddle-flags\"=\"-march=sm_80 -fheddle-check\"";
void call(void) { elsewhere(); }
END
gcc -shared -nostdlib -s -Wl,-z,noseparate-code,-z,norelro small.c -o small.so
gcc -I"$TOP/include" "$parts/write-events.c" -o write-events
./write-events >events
printf 'heddle kernel 1 89db3ec44457300ff8ec28fb4a6d7251\na key\0links\0code\0' >cache-entry
umask 077
mkdir cache

# survives PROGRAM TARGET SAMPLE. Without a PATH, addr2line is not run.
survives() {
  setarch -R env -i PATH=/nowhere HEDDLE_CACHE_DIR=cache \
    ASAN_OPTIONS=detect_leaks=0:exitcode=2 UBSAN_OPTIONS=exitcode=2 \
    "./$1" "$2" "$3" "${TRIALS:-200}" >/dev/null 2>messages ||
    fail "$2: $(tail -n 60 messages)"
  tail -n 1 messages
}
survives driver-parsers response-file response
survives driver-parsers object small.so
survives driver-parsers events events
survives plugin-parsers environment settings
survives plugin-parsers cache-entry cache-entry
