# The manual's commands print what it shows.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

export CUDA_VISIBLE_DEVICES=
for page in README docs/{first-program,moving,remarks,debugging,openacc,schemes}; do
  mkdir -p "$page"
  (cd "$page" && python3 "$TOP/testsuite/compile/manual/parts/run-page.py" "$TOP/$page.md")
done
