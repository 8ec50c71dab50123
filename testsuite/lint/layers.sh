# shellcheck shell=bash
# A folder of the link step includes only those before it in this list, so
# there is no cycle between them. docs/internals/architecture.md has the same order.
layers=(launch ir analyse prepare kernel optimise sequential normalise decide divergence
  apply checks host finish)

cd "$TOP/policy" || exit
diff <(printf '%s/\n' "${layers[@]}" | sort) <(printf '%s\n' */ | sort)

allowed=
for layer in "${layers[@]}"; do
  allowed+=${allowed:+|}$layer
  if grep -rn '#include "policy/' "$layer" | grep -Ev "\"policy/($allowed)/"; then
    echo "$layer includes a folder that comes after it"
    exit 1
  fi
done
