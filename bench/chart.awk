# Draws a table of bench/run or bench/schemes/run as an SVG chart: a line for
# each row, with a mark at each column's time over the row's base, which is its
# first time or the least of the others.
#   awk -v base=first|least -v axis=CAPTION -f chart.awk TABLE
BEGIN {
  FS = " *\\| *"
  LEFT = 190; WIDTH = 520; TOP = 44; PITCH = 17
  split("#d55e00 #0072b2 #009e73 #cc79a7 #e69f00 #56b4e9", colours, " ")
}

function escape(text) {
  gsub(/&/, "\\&amp;", text)
  gsub(/</, "\\&lt;", text)
  return text
}

function label(x, y, anchor, text) {
  printf "<text x='%.0f' y='%.0f' text-anchor='%s'>%s</text>\n", x, y, anchor,
    escape(text)
}

function x_of(ratio) {
  return LEFT + WIDTH * log(ratio / lowest) / log(highest / lowest)
}

# Ours is a ring round the others, so that it hides none.
function mark(x, y, column, is_ours) {
  is_ours = names[column] == "auto" || names[column] == "heddle"
  printf "<circle cx='%.1f' cy='%d' r='%s' fill='%s' stroke='%s'/>\n", x, y,
    is_ours ? 6 : 3.5, is_ours ? "none" : colours[column - 2],
    is_ours ? "black" : "none"
}

!/^\|/ || /^\| *---/ || $2 == "geometric mean" { next }

!last {
  for (last = 2; last + 1 < NF && $(last + 1) !~ /\//; last++)
    names[last + 1] = $(last + 1)
  next
}

{
  titles[++rows] = $2
  unit = base == "least" ? 0 : $3 + 0
  for (c = 4; base == "least" && c <= last; c++)
    if ($c + 0 > 0 && (!unit || $c + 0 < unit))
      unit = $c + 0
  for (c = 3; c <= last; c++)
    if (unit > 0 && $c + 0 > 0)
      ratios[rows, c] = $c / unit
}

END {
  lowest = highest = 1
  for (cell in ratios) {
    while (ratios[cell] < lowest)
      lowest /= 2
    while (ratios[cell] >= highest)
      highest *= 2
  }
  bottom = TOP + rows * PITCH
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' " \
    "font-family='sans-serif' font-size='12'>\n", LEFT + WIDTH + 30, bottom + 44
  print "<rect width='100%' height='100%' fill='white'/>"
  for (tick = lowest; tick <= highest; tick *= 2) {
    printf "<path d='M%.1f %d V%d' stroke='%s'/>\n", x_of(tick), TOP - 10, bottom,
      tick == 1 ? "#666" : "#ddd"
    label(x_of(tick), bottom + 14, "middle", tick)
  }
  label(LEFT + WIDTH / 2, bottom + 34, "middle", axis)
  for (c = 3; c <= last; c++) {
    mark(LEFT + (c - 3) * 88, 16, c)
    label(LEFT + (c - 3) * 88 + 10, 20, "start", names[c])
  }
  for (r = 1; r <= rows; r++) {
    y = TOP + (r - 1) * PITCH
    label(LEFT - 12, y + 4, "end", titles[r])
    printf "<path d='M%d %d h%d' stroke='#eee'/>\n", LEFT, y, WIDTH
    for (c = 3; c <= last; c++)
      if ((r, c) in ratios)
        mark(x_of(ratios[r, c]), y, c)
  }
  print "</svg>"
}
