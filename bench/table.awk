# Reads lines of "KERNEL COMPILER MILLISECONDS VERDICT" and prints a table of
# medians, with ratios to the first compiler. Fails unless every run was ok.

function insert_sorted(cell, time, i) {
  for (i = ++runs[cell]; i > 1 && times[cell, i - 1] > time; i--)
    times[cell, i] = times[cell, i - 1]
  times[cell, i] = time
}

function median(cell, n) {
  n = runs[cell]
  return (times[cell, int((n + 1) / 2)] + times[cell, int(n / 2) + 1]) / 2
}

function entry(kernel, c, cell, base, ratio) {
  cell = kernel SUBSEP compilers[c]
  base = kernel SUBSEP compilers[1]
  if (cell in faults)
    return faults[cell]
  if (c == 1 || base in faults || !median(base) || !median(cell))
    return sprintf("%.4g ok", median(cell))
  ratio = median(cell) / median(base)
  logarithms[c] += log(ratio)
  ratios[c]++
  return sprintf("%.4g ok (%.2fx)", median(cell), ratio)
}

function mean(c, text) {
  if (!ratios[c])
    return ""
  text = sprintf("%.2fx", exp(logarithms[c] / ratios[c]))
  return ratios[c] == kernel_count ? text : text " over " ratios[c]
}

function print_row(title, cells, c) {
  printf "| %-14s |", title
  for (c = 1; c <= compiler_count; c++)
    printf " %21s |", cells[c]
  print ""
}

!seen_kernel[$1]++ { kernels[++kernel_count] = $1 }
!seen_compiler[$2]++ { compilers[++compiler_count] = $2 }
$4 == "ok" { insert_sorted($1 SUBSEP $2, $3 + 0) }
$4 != "ok" { faults[$1, $2] = $4; failed = 1 }

END {
  print_row("kernel", compilers)
  for (c = 1; c <= compiler_count; c++)
    row[c] = "---:"
  print_row("---", row)
  for (k = 1; k <= kernel_count; k++) {
    for (c = 1; c <= compiler_count; c++)
      row[c] = entry(kernels[k], c)
    print_row(kernels[k], row)
  }
  for (c = 1; c <= compiler_count; c++)
    row[c] = mean(c)
  print_row("geometric mean", row)
  exit failed || !kernel_count
}
