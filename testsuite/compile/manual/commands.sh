# The manual's commands print what it shows.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

export CUDA_VISIBLE_DEVICES=
for page in first-program moving remarks debugging openacc; do
  mkdir $page
  (cd $page && python3 "$TOP/testsuite/compile/manual/parts/run-page.py" "$TOP/docs/$page.md")
done
