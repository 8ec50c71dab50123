# shellcheck shell=bash
# Reads the directives in a test's comments. docs/internals/testing.md describes them.

SETTINGS='FLAGS|SOURCES|LEVELS|SCHEMES|STAGE|DEVICE|ARGS|ENV|TIMEOUT|STATUS|NEEDS|MAKE|UNCHECKED|SKIP|GCC|MEMORY'
EXPECTATIONS='OUTPUT|OUTPUT-NOT|TRACE|TRACE-NOT'
DIAGNOSTICS='ERROR|WARNING|NOTE|REMARK'
COMMENT='(//|/\*|!|#) '

# list_directives TEST: those of its folder and then its own, as "KEY value".
list_directives() {
  local shared=${1%/*}/DIRECTIVES
  {
    [[ ! -f $shared ]] || sed 's|^|// |' "$shared"
    cat "$1"
  } | sed -nE "s, *(\*/)?\r?$,,
    s,^ *$COMMENT(($SETTINGS|$EXPECTATIONS)(\[[^]]*\])?): +,\2 ,p"
}

# list_diagnostics TEST: "KIND LINE pattern" for each that it expects.
list_diagnostics() {
  local line kind offset pattern
  grep -nE "$COMMENT($DIAGNOSTICS)([-+][0-9]+)?: " "$1" |
    sed -E "s, *(\*/)?\r?$,,
      s,^([0-9]+):.*$COMMENT($DIAGNOSTICS)([-+][0-9]+)?: +,\1 \3 0\4 ," |
    while read -r line kind offset pattern; do
      printf '%s %s %s\n' "$kind" "$((line + offset))" "$pattern"
    done
}

# list_variants TEST DEFAULT_LEVELS: a line of "LEVEL[,SCHEME]" for each.
list_variants() {
  local key value levels=$2 schemes='' level scheme
  while read -r key value; do
    case $key in
    LEVELS) levels=$value ;;
    SCHEMES) schemes=$value ;;
    esac
  done < <(list_directives "$1")
  for level in $levels; do
    [[ $schemes ]] || printf '%s\n' "$level"
    for scheme in $schemes; do
      printf '%s\n' "$level,$scheme"
    done
  done
}

# list_other_schemes TEST: a variant for each scheme that TEST does not name.
list_other_schemes() {
  local own scheme
  [[ $1 != */testsuite/compile/* ]] || return 0
  own=$(list_variants "$1" -O2)
  for scheme in serial if-master busy-wait split dynamic; do
    [[ $own == *,$scheme* ]] || printf '%s\n' "-O2,$scheme"
  done
}

# write_directives TEST LEVEL SCHEME: KEY[LEVEL] and KEY[SCHEME] become KEY.
write_directives() {
  list_directives "$1" | sed -E "s/^([A-Z-]+)\[($2|$3)\] /\1 /" >directives
  # What a test expects of the plan holds only for the schemes that it names.
  [[ ! $3 || $(list_variants "$1" -O2) == *,$3* ]] ||
    sed -i -E '/^TRACE (none|any)$/!{/^TRACE(-NOT)?(\[[a-z]*\])? /d}' directives
}
