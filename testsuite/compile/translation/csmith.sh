# shellcheck shell=bash
# A few of Csmith's programs, always the same, at each level.
. "$TOP/testsuite/harness/scenario.sh"
needs csmith

# testsuite/run takes the current folder for the build, and leaves its results.
ln -s "$BUILD"/{bin,lib} .
python3 -B "$TOP/testsuite/outside/csmith.py" 1 6 --together 3 --folder . -j 1
