# The same source gives the same executable: in another folder, with another
# temporary folder, and beside other links.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >Makefile <<'END'
BUILD = heddle-gcc -O2 -fopenmp -ffile-prefix-map="$(CURDIR)"=. "$(CURDIR)/main.c" -o $@
all: debugged optimised
debugged:
	$(BUILD) -g -fheddle-jit -foffload=nvptx,emulator -foffload-options=-march=sm_80,sm_90
optimised:
	$(BUILD) -flto -foffload=emulator
END
export SOURCE_DATE_EPOCH=1000000000
for folder in one another/deeper; do
  mkdir -p $folder/temporary
  write_program $folder/main.c
  touch -d @${#folder} $folder/main.c
  TMPDIR=$PWD/$folder/temporary is_silent make -s -j2 -C $folder -f "$PWD/Makefile"
  rmdir $folder/temporary
done
for program in debugged optimised; do
  cmp {one,another/deeper}/$program
  offloads one/$program
done
has_no_temporaries
