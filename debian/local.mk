# Checks that rebuild all of Heddle, and so are no part of "make check".

# From the tarball, which keeps NVIDIA's files out of the package.
deb: dist
	rm -rf deb && mkdir deb && tar -xzf $(distdir).tar.gz -C deb
	cd deb/$(distdir) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	mv deb/heddle_*.deb . && rm -rf deb

# Likewise, into conda-packages/.
conda: dist
	rm -rf conda-source && mkdir conda-source && tar -xzf $(distdir).tar.gz -C conda-source
	MAKEFLAGS= rattler-build build -c conda-forge --output-dir conda-packages \
	  --recipe conda-source/$(distdir)/conda
	rm -rf conda-source

# As root. ROOT_OPTIONS are for testsuite/fresh-root.
check-deb: deb
	$(srcdir)/testsuite/fresh-root $(ROOT_OPTIONS) heddle_$(VERSION)_amd64.deb
check-quickstart: dist
	$(srcdir)/testsuite/fresh-root $(ROOT_OPTIONS) $(distdir).tar.gz

.PHONY: conda deb check-deb check-quickstart
CLEANFILES += heddle_*.deb
EXTRA_DIST += conda/recipe.yaml debian testsuite/fresh-root
