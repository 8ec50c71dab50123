# shellcheck shell=bash
# A few of the fuzzer's programs, always the same.
. "$TOP/testsuite/harness/scenario.sh"

# testsuite/run takes the current folder for the build, and leaves its results.
ln -s "$BUILD"/{bin,lib} .
python3 -B "$TOP/testsuite/fuzz/run.py" 1 9 --nests 5 --no-ptx --folder . -j 1
