# shellcheck shell=bash disable=SC2154 # testsuite/run sets top and build.
# Builds a test in the current folder, and checks what the compiler said and
# made.

compiler_for() {
  case $1 in
  *.c) echo heddle-gcc ;;
  *.cc) echo heddle-g++ ;;
  *.f90) echo heddle-gfortran ;;
  esac
}

# Skips the case in the current folder if it is for a later GCC.
require_gcc() {
  local version
  [[ $(value GCC) ]] || return 0
  version=$("$build/bin/heddle-gcc" -dumpversion) || exit 1
  ((${version%%.*} < $(value GCC))) || return 0
  echo "it needs GCC $(value GCC)" && rm directives
  exit 77
}

# A caller that will look at no PTX may narrow these.
targets=('-foffload=nvptx,emulator' -save-temps)

# compile TEST LEVEL SCHEME [OPTION...]: the messages go to a file.
compile() {
  local test=$1 level=$2 scheme=$3 flags sources
  shift 3
  write_directives "$test" "$level" "$scheme"
  words flags FLAGS
  words sources SOURCES
  [[ $test != *.f90 ]] || set -- -cpp -ffree-line-length-none "$@"
  [[ ! $scheme ]] || set -- "-fheddle-scheme=$scheme" "$@"
  [[ $(value STAGE link) == link ]] || set -- -c "$@"
  set -- "$build/bin/$(compiler_for "$test")" -fopenmp \
    "${targets[@]}" "$level" -I"$top/testsuite" \
    -fdiagnostics-plain-output "${sources[@]/#/${test%/*}/}" "$test" \
    -o program "$@" "${flags[@]}"
  printf '%q ' "$@" >command-line
  LC_ALL=C limited 300 "$@" >messages 2>&1
  local status=$?
  cat messages
  return $status
}

# The link has run ptxas, unless the code launches kernels.
assemble_ptx() {
  local ptx ptxas
  ptxas=$("$build/bin/heddle" which ptxas) || exit 1
  ! grep -q 'ptxas cannot assemble' messages || fail "ptxas rejects the PTX in $PWD"
  for ptx in *.ptx; do
    grep -qs __cudaCDP2 "$ptx" || continue
    # Only the first of its modules can.
    awk '/^\.version/ && modules++ { exit } 1' "$ptx" >first-module
    limited 300 "$ptxas" -arch="$(sed -nE 's/^\.target (\w+).*/\1/p' first-module)" \
      -c first-module -o /dev/null || fail "ptxas rejects $PWD/$ptx"
  done
}

# is_installed COMMAND | HEADER: conda-forge's nvcc comes without CUDA's headers.
is_installed() {
  local nvcc
  if [[ $1 == *.h ]]; then
    nvcc=$(command -v nvcc) &&
      [[ -f ${CUDA_HOME:-$(dirname "$(realpath "$nvcc")")/..}/include/$1 ]]
  else
    command -v "$1" >/dev/null
  fi
}

# For a program that takes more than one compiler.
make_program() {
  if ! is_installed "$(value NEEDS make)"; then
    echo "there is no $(value NEEDS)" && rm directives
    exit 77
  fi
  cp "${1%/*}"/* . &&
    PATH=$build/bin:$PATH limited 300 make -s "$(value MAKE)" \
      CFLAGS="$2 -fopenmp -foffload=nvptx,emulator -save-temps" >messages 2>&1 &&
    mv "$(value MAKE)" program
}

# build_program TEST LEVEL SCHEME
build_program() {
  write_directives "$@"
  if [[ $(value MAKE) ]]; then
    make_program "$@" || fail "does not build: $(cat messages)"
  else
    compile "$@" -lm || fail "does not build: $(cat command-line)"
  fi
  assemble_ptx
}

# Every expected diagnostic is there, and there is no other error.
check_diagnostics() {
  local name=${1##*/} kind line pattern
  cp messages unexplained
  while read -r kind line pattern; do
    case $kind in
    ERROR) kind='(error|sorry, unimplemented)' ;;
    REMARK) kind='(optimized|missed|note)' ;;
    *) kind=${kind,,} ;;
    esac
    pattern="(^|/)$name:$line(:[0-9]+)?: $kind: .*($pattern)"
    grep -qiE -e "$pattern" messages || fail "nothing matches /$pattern/"
    grep -viE -e "$pattern" unexplained >rest
    mv rest unexplained
  done < <(list_diagnostics "$1")
  ! grep -iE ':[0-9]+: (.*error|sorry, unimplemented): ' unexplained ||
    fail "that error was not expected"
}

# check_text TEST PREFIX FILE: FileCheck's directives with that prefix.
check_text() {
  grep -qE "$COMMENT$2(-[A-Z0-9-]+)?: " "$1" || return 0
  local llc
  llc=$("$build/bin/heddle" which llc) || exit 1
  PATH=${llc%/*}:${llc%/*}/../libexec/llvm FileCheck --dump-input=never --check-prefix="$2" \
    --input-file="$3" "$1" || fail "$2: see $PWD/$3"
}

# run_compile_test TEST LEVEL SCHEME
run_compile_test() {
  local status=0 expected=0
  write_directives "$@"
  require_gcc
  compile "$@" || status=$?
  if list_diagnostics "$1" | grep -q '^ERROR'; then expected=1; fi
  ((status == $(value STATUS $expected))) ||
    fail "the compiler's status is $status: $(cat command-line)"
  check_diagnostics "$1"
  expect_in_order messages OUTPUT
  expect_absent messages OUTPUT-NOT
  if ((status != 0)); then
    [[ ! -e program ]] || fail "a failed build left its output"
    return
  fi
  objcopy --dump-section .heddle.ir=/dev/stdout program copy 2>/dev/null |
    tr '\0' '\n' >program.neutral.ll
  check_text "$1" IR program.neutral.ll
  check_text "$1" LOWERED program.nvptx.ll
  check_text "$1" PTX program.ptx
  assemble_ptx
}
