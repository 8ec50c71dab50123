# Reads "PLAN KIND ROWS LENGTH MICROSECONDS", in any number of rounds, and
# prints for each shape the least time of auto and of each forced scheme.
function keep(table, key, value) {
  if ((key in table) && table[key] <= value)
    return 0
  table[key] = value
  return 1
}

{
  shape = $2 " " $3 " x " $4
  if (!(shape in seen))
    shapes[seen[shape] = ++shape_count] = shape
  split($1, plan, ":")
  if (keep(times, shape SUBSEP plan[1], $5))
    widths[shape, plan[1]] = plan[2]
  if (plan[1] != "auto")
    keep(best, shape, $5)
}

END {
  count = split("auto serial if-master busy-wait split dynamic", schemes, " ")
  printf "| microseconds (best width) |"
  for (s = 1; s <= count; s++)
    printf " %s |", schemes[s]
  print " auto / best |\n|---|--:|--:|--:|--:|--:|--:|--:|"
  for (i = 1; i <= shape_count; i++) {
    shape = shapes[i]
    printf "| %s |", shape
    for (s = 1; s <= count; s++) {
      key = shape SUBSEP schemes[s]
      if (key in times)
        printf " %.0f%s |", times[key], widths[key] ? " (" widths[key] ")" : ""
      else
        printf " |"
    }
    ratio = times[shape, "auto"] / best[shape]
    printf " %.2f |\n", ratio
    logarithms += log(ratio)
    worst = ratio > worst ? ratio : worst
  }
  printf "\nauto / best: geometric mean %.3f, worst %.2f\n",
    exp(logarithms / shape_count), worst
}
