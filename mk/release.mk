# Installing, the Debian package, and a release.

.PHONY: install uninstall deb dist

PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
DOCS = $(PREFIX)/share/doc/bpfgauge
COMPLETIONS = $(PREFIX)/share/bash-completion/completions
MAN_PAGES = $(wildcard man/*.8)

install: all
	install -D $(BUILD)/bpfgauge "$(DESTDIR)$(PREFIX)/sbin/bpfgauge"
	install -Dm 644 -t "$(DESTDIR)$(PREFIX)/share/man/man8" $(MAN_PAGES)
	install -Dm 644 -t "$(DESTDIR)$(COMPLETIONS)" bash-completion/bpfgauge
	install -Dm 644 -t "$(DESTDIR)$(PREFIX)/include/bpfgauge" include/bpfgauge/hooks.h
	install -Dm 644 -t "$(DESTDIR)$(DOCS)" README.md docs/*
	install -Dm 644 -t "$(DESTDIR)$(DOCS)/examples" examples/*.c
	install -Dm 644 -t "$(DESTDIR)$(DOCS)/examples/record" examples/record/*.c
	install -t "$(DESTDIR)$(DOCS)/examples/record" $(filter-out %.c,$(wildcard examples/record/*))
	install -Dm 644 -t "$(DESTDIR)$(DOCS)/examples/monitoring" monitoring/*.yml
	install -Dm 644 -t "$(DESTDIR)$(DOCS)/examples/container" container/*
	sed 's|/usr/sbin/|$(PREFIX)/sbin/|' monitoring/bpfgauge-export.service | \
		install -Dm 644 /dev/stdin "$(DESTDIR)$(UNITDIR)/bpfgauge-export.service"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/sbin/bpfgauge" $(MAN_PAGES:man/%="$(DESTDIR)$(PREFIX)/share/man/man8/%") \
		"$(DESTDIR)$(COMPLETIONS)/bpfgauge" "$(DESTDIR)$(UNITDIR)/bpfgauge-export.service"
	rm -rf "$(DESTDIR)$(PREFIX)/include/bpfgauge" "$(DESTDIR)$(DOCS)"

# In a copy, since dpkg-buildpackage cleans the tree and writes beside it.
deb:
	rm -rf $(BUILD)/deb $(BUILD)/*.deb
	mkdir -p $(BUILD)/deb/source
	cp -R $(filter-out build $(BUILD) %.deb,$(wildcard *)) $(BUILD)/deb/source
	cd $(BUILD)/deb/source && env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage --build=binary --no-sign
	cp $(BUILD)/deb/bpfgauge_*.deb $(BUILD)

VERSION := $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' src/cmd/version.c)
DIST = $(BUILD)/dist

# Each static file is built in the directory that the guests of that architecture use.
dist_static = $(MAKE) static $(if $(filter $(1)%,$(TRIPLET)),,BUILD=$(BUILD)/$(2) CROSS_COMPILE=$(1)-linux-gnu-) && \
	$(1)-linux-gnu-strip -o $(DIST)/bpfgauge-$(VERSION)-linux-$(2) \
		$(BUILD)/$(if $(filter $(1)%,$(TRIPLET)),,$(2)/)bpfgauge-static

dist: deb
	rm -rf $(DIST)
	mkdir -p $(DIST)
	+$(call dist_static,x86_64,amd64)
	+$(call dist_static,aarch64,arm64)
	cp $(BUILD)/bpfgauge_*.deb $(DIST)
	tar -czf $(DIST)/bpfgauge-$(VERSION)-man.tar.gz --owner=0 --group=0 $(MAN_PAGES) LICENSE LICENSES
	cp bash-completion/bpfgauge $(DIST)/bpfgauge.bash-completion
	cd $(DIST) && sha256sum -- * >SHA256SUMS
