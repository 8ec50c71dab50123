# Reads "PROGRAM CASE MICROSECONDS CHECKSUM" and prints a table. The first
# program is the base, for times and for checksums.
!($1 in seen) { programs[seen[$1] = ++program_count] = $1 }
!($2 in seen) { cases[seen[$2] = ++case_count] = $2; checksums[$2] = $4 }

{
  times[$2, $1] = $3
  if (!(($4 - checksums[$2]) ^ 2 <= (checksums[$2] / 1000) ^ 2))
    wrong[$2, $1] = failed = 1
}

END {
  printf "| microseconds |"
  for (p = 1; p <= program_count; p++)
    printf " %s |", programs[p]
  printf "\n|---|"
  for (p = 1; p <= program_count; p++)
    printf "--:|"
  for (c = 1; c <= case_count; c++) {
    name = cases[c]
    gsub(/\/0/, "", name)
    sub(/\//, " ", name)
    gsub(/\//, " x ", name)
    printf "\n| %s |", name
    for (p = 1; p <= program_count; p++) {
      time = times[cases[c], programs[p]]
      logs[p] += log(time / times[cases[c], programs[1]])
      printf " %.0f%s |", time, (cases[c], programs[p]) in wrong ? " WRONG" : ""
    }
  }
  printf "\n| geometric mean of the ratios |"
  for (p = 1; p <= program_count; p++)
    printf " %.2f |", exp(logs[p] / case_count)
  print ""
  exit failed
}
