# Makes heddle(1) from the manual: all of the first file, and the section
# "Settings" of the second. A table's rows become tagged paragraphs.

function roff(line,    pieces, count, i, result) {
  gsub(/\]\([^)]*\)/, "\001", line)
  while (match(line, /\[[^][]*\001/))
    line = substr(line, 1, RSTART - 1) substr(line, RSTART + 1, RLENGTH - 2) \
      substr(line, RSTART + RLENGTH)
  gsub(/\\\|/, "|", line)
  gsub(/\\/, "\\e", line)
  count = split(line, pieces, "`")
  for (i = 1; i <= count; i++) {
    if (i % 2 == 0) gsub(/-/, "\\-", pieces[i])
    result = result (i % 2 ? pieces[i] : "\\fB" pieces[i] "\\fR")
  }
  return "\\&" result
}

function print_row(    cells, count) {
  count = split(substr($0, 3, length($0) - 4), cells, / \| ?/)
  print ".TP\n" roff(cells[1]) "\n" roff(cells[2])
  if (count > 2 && cells[3] != "") print ".br\n" roff("Default: " cells[3])
}

BEGIN {
  print ".TH HEDDLE 1 \"\" \"Heddle " version "\"\n.ad l\n.nh\n.SH NAME"
  print "heddle, heddle-gcc, heddle-g++, heddle-gfortran \\- OpenMP offloading for GCC"
  print ".SH SYNOPSIS\n.B heddle\\-gcc \\-fopenmp\n.RI [ OPTION ]...\\~ FILE ..."
  print ".br\n.B heddle\n.I COMMAND\n.SH DESCRIPTION"
}

FNR == 1 { wanted = FNR == NR; next }
/^## / && FNR != NR { wanted = $0 == "## Settings"; $0 = "## Settings for running" }
!wanted { next }

/^## / { print ".SH " toupper(substr($0, 4)); next }
/^```/ { in_code = !in_code; print in_code ? ".EX" : ".EE"; next }
/^\|-/ { in_table = 1; next }
/^\|/ { if (in_table) print_row(); next }
/^$/ { in_table = 0; after_gap = 1; next }
{ print (after_gap ? ".PP\n" : "") roff($0); after_gap = 0 }

END { print ".SH SEE ALSO\n.BR gcc (1),\nand the manual in\n.IR share/doc/heddle ." }
