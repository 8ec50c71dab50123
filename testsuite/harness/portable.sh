# shellcheck shell=bash
# Makes programs ready to be carried to another machine.

shrink() {
  strip --remove-section=.heddle.{ir,constants} "$@"
}

# copy_libraries BUILD FOLDER: those that the other machine may lack.
copy_libraries() {
  local name
  mkdir -p "$2" || return
  strip -o "$2/libheddle.so.2" "$1/lib/heddle/libheddle.so.2" || return
  for name in libgomp.so.1 libgfortran.so.5 libquadmath.so.0 libatomic.so.1; do
    strip -o "$2/$name" "$("$1/bin/heddle-gcc" -print-file-name=$name)" || return
  done
  [[ ! ${HEDDLE_LIBGOMP-} ]] || strip -o "$2/libgomp.so.1" "$HEDDLE_LIBGOMP"
}

# find_build TOP: the current folder, TOP/build or TOP, whichever is built.
find_build() {
  local folder
  for folder in "$PWD" "$1/build" "$1"; do
    if [[ -x $folder/bin/heddle-gcc ]]; then
      printf '%s\n' "$folder"
      return
    fi
  done
  echo "Heddle has not been built; run ./quickstart" >&2
  return 1
}
