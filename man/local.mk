# One page, made from the manual, under each command's name.
man1_MANS = man/heddle.1 $(MAN_LINKS)
MAN_LINKS = man/heddle-gcc.1 man/heddle-g++.1 man/heddle-gfortran.1

man/heddle.1: man/from-markdown.awk docs/reference.md docs/running.md
	$(AM_V_GEN)$(MKDIR_P) man && $(AWK) -v version=$(VERSION) -f $^ >$@.new && mv $@.new $@
$(MAN_LINKS):
	$(AM_V_GEN)$(MKDIR_P) man && echo '.so man1/heddle.1' >$@

CLEANFILES += $(man1_MANS)
EXTRA_DIST += man/from-markdown.awk
