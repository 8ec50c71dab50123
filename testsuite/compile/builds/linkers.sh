# Each linker builds the whole project, as a distribution would and with LTO.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

compile_project -O2 -g -fPIE -fcf-protection -fstack-protector-strong \
  -fstack-clash-protection -Wp,-D_FORTIFY_SOURCE=3,-D_GLIBCXX_ASSERTIONS -fexceptions \
  -fno-plt -fvisibility=hidden -ffunction-sections -fdata-sections
for linker in bfd "$GOLD" lld mold; do
  PARTIAL_FLAG=-fuse-ld="$linker" link_project -fuse-ld="$linker" \
    -Wl,--gc-sections,--as-needed,-z,relro,-z,now
done

# lld cannot read GCC's LTO, and takes the ordinary code of fat objects.
compile_project -O3 -flto -ffat-lto-objects -ffast-math -march=native -fno-pie
for linker in bfd "$GOLD" lld mold; do
  PARTIAL_FLAG=-flinker-output=nolto-rel PROGRAM_FLAG=-no-pie \
    link_project -fuse-ld="$linker" -O3 -flto -ffast-math
done
has_no_temporaries
