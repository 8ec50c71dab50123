# shellcheck shell=bash disable=SC2154 # Its users set preloads.
# Runs the execution test that has been built in the current folder.

# run_program DEVICE SLOWDOWN [LAUNCHER...]
run_program() {
  local device=$1 slowdown=$2 arguments environment status
  shift 2
  if [[ $(value DEVICE "$device") != "$device" ]]; then
    echo "not for the $device"
    exit 77
  fi
  sed -i "s/^\([A-Z-]*\)\[$device\] /\1 /" directives
  words arguments ARGS
  words environment ENV
  if [[ $device == gpu && $(value MEMORY) == pageable ]]; then
    environment+=("LD_PRELOAD=$preloads/register-memory.so${LD_PRELOAD:+:$LD_PRELOAD}")
  fi
  ulimit -c 0
  limited "$(($(value TIMEOUT 60) * slowdown))" \
    env HEDDLE_DEVICE="$device" HEDDLE_TRACE=1 \
    HEDDLE_SPIN_SECONDS=$((20 * slowdown)) "${environment[@]}" \
    "$@" ./program "${arguments[@]}" >all-output 2>&1
  status=$?
  grep -aE "$TRACE_LINE" all-output >trace
  grep -avE "$TRACE_LINE" all-output >output
  tail -n 4 trace
  tail -n 18 output

  case $(value STATUS 0) in
  "$status") ;;
  nonzero) ((status != 0)) || fail "STATUS: the program succeeded" ;;
  *) fail "STATUS: $status, not $(value STATUS 0)" ;;
  esac
  check_trace "$device"
  expect_in_order output OUTPUT
  expect_absent output OUTPUT-NOT
}

TRACE_LINE='heddle: (.* grid=|child kernel: )'

check_trace() {
  [[ $(value TRACE) != any ]] || return 0
  if [[ $(value TRACE) == none ]]; then
    [[ ! -s trace ]] || fail "TRACE: a kernel ran"
    return
  fi
  grep -aq "device=$1[0-9]" trace || fail "no kernel ran on the $1"
  expect_in_order trace TRACE
  expect_absent trace TRACE-NOT
}
