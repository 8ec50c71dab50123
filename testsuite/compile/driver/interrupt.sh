# An interrupted link leaves the older output, and nothing else.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

write_program main.c
echo older >main
cat >slow-llc <<'END'
#!/bin/sh
touch started
exec sleep 60
END
chmod +x slow-llc

set -m # A job gets a process group, as it does at a terminal.
for signal in INT TERM; do
  rm -f started
  HEDDLE_LLC=$PWD/slow-llc heddle-gcc -fopenmp main.c -o main &
  for _ in {1..600}; do [[ -e started ]] || sleep 0.1; done
  [[ -e started ]]
  set +m # Or this shell would take the job's SIGINT as its own.
  kill -$signal -- -$!
  if wait $!; then fail "the link went on after SIG$signal"; fi
  set -m
  # GCC does not wait for the link step to tidy up.
  for _ in {1..100}; do [[ ! $(find . -name '.heddle-*') ]] || sleep 0.1; done
  has_no_temporaries
  [[ $(<main) == older ]]
done
