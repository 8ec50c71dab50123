# Tests and benchmarks run from the folders that are carried elsewhere.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

cat >right.c <<'END'
// LEVELS: -O1
// OUTPUT: on the device
END
write_program program.c
cat program.c >>right.c
sed 's/OUTPUT: on the device/OUTPUT: on the moon/' right.c >wrong-output.c
sed 's/OUTPUT: .*/STATUS: 3/' right.c >wrong-status.c
sed '/pragma/d; /OUTPUT/d' right.c >no-kernel.c
rm program.c

ln -s "$BUILD"/{bin,lib} .
mkdir testsuite && ln -s "$BUILD/testsuite/unit" testsuite
prints '^4 passed, 0 failed$' "$TOP/testsuite/run" -j 1 --bundle tests ./*.c
refuses '^1 passed, 3 failed$' tests/run -j 1 --device emulator

"$TOP/bench/run" --small --bundle bench dot
prints '^\| dot .* ok' bench/run --small --peers none --rounds 1 dot
has_no_temporaries
