# The man page, which is made from the reference, has every command, option and
# setting, and the manual's links lead somewhere.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
needs man

MANWIDTH=200 man --warnings -l "$BUILD/man/heddle.1" >page 2>warnings
is_silent cat warnings

heddle --help | sed -nE 's/^  ([-a-z]+).*/\1/p' >names
cd "$TOP"
grep -rhoE '"HEDDLE_[A-Z_]+"' driver emulator libgomp-nvptx --include='*.[ch]' |
  tr -d '"' | grep -vxE 'HEDDLE_(TOOLS|LINK_OPTIONS|MAKEFLAGS)' >>"$OLDPWD/names"
cd "$OLDPWD"
while read -r name; do
  grep -qE -e "^ +(heddle |.*, )?$name\\b" page || fail "docs/reference.md lacks $name"
  [[ $name != HEDDLE_* ]] || grep -q "\"$name\"" "$TOP/include/setting-names.h" ||
    fail "include/setting-names.h lacks $name"
done <names

anchors_of() {
  sed -nE '/^#+ /{ s/^#+ //; s/[^-_ [:alnum:]]//g; s/ /-/g; s/.*/\L&/p; }' "$1"
}

for page in "$TOP"/README.md "$TOP"/docs/*.md "$TOP"/docs/internals/*.md; do
  while IFS='#' read -r file heading; do
    target=${page%/*}/${file:-${page##*/}}
    [[ -e $target ]] || fail "$page links to $file"
    [[ ! $heading ]] || grep -qxF -e "$heading" <(anchors_of "$target") ||
      fail "$page links to $file#$heading"
  done < <(grep -oP '\]\(\K[\w./#-]+(?=\))' "$page")
done
