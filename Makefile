# "make" builds build/bpfgauge and installs nothing. README.md tells of the other targets.

BUILD ?= build
ifeq ($(origin CC),default)
CC = $(CROSS_COMPILE)gcc
endif
CLANG ?= clang
BPFTOOL ?= $(firstword $(shell PATH="$$PATH:/usr/sbin" command -v bpftool) bpftool)
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers
HARDENING = -fPIE -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
TARGET_FLAGS = $(if $(SYSROOT),--sysroot=$(SYSROOT))
SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE $(FEATURES) -Isrc -I. -Iinclude -isystem $(BUILD) $(WARNINGS)
COMPILE = $(CC) $(TARGET_FLAGS) $(SOURCE_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(TARGET_FLAGS) $(CFLAGS) -pie -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
# The exported symbols are for the hooks that "record" loads.
LIBS = -Wl,--export-dynamic-symbol='perf_map_*' -lbpf -lelf -lz -ljson-c -lm -pthread

# Optional libraries are built in where they are found. "make LIBPFM=" leaves one out.
found = $(shell $(CC) $(TARGET_FLAGS) $(CPPFLAGS) -E -include $(1) -xc /dev/null >/dev/null 2>&1 && echo yes)
NCURSES := $(call found,curses.h)
LIBS += $(if $(NCURSES),-lncursesw -ltinfo)

# These are opened at run time, by the name that linking would have recorded.
soname = $(shell readelf -d $$($(CC) $(TARGET_FLAGS) -print-file-name=lib$(1).so) 2>/dev/null | \
	sed -n 's/.*SONAME.*\[\(.*\)]/\1/p')
LIBPFM := $(call soname,pfm)
LIBPCAP := $(call soname,pcap)
CAPSTONE := $(call soname,capstone)
FEATURES := $(foreach name,NCURSES LIBPFM LIBPCAP CAPSTONE,$(if $($(name)),-DHAVE_$(name)=$($(name))))

# The kernel's UAPI headers include <asm/types.h>, which only the host's target has.
BPF_FLAGS = -target bpf -mcpu=v3 -O2 -g -Wall -I. -idirafter /usr/include/$(shell $(CLANG) -print-multiarch)

SOURCES := $(sort $(shell find src -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
SKELETONS := $(patsubst %.bpf.c,$(BUILD)/%.skel.h,$(wildcard skeleton/*.bpf.c))

.PHONY: all install uninstall deb clean packages demo FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/bpfgauge

$(BUILD)/bpfgauge: $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c $(BUILD)/flags | $(SKELETONS)
	@mkdir -p $(@D)
	$(COMPILE) -MD -MP -c -o $@ $<

$(BUILD)/src/record/compile.o: include/bpfgauge/hooks.h

$(BUILD)/%.bpf.o: %.bpf.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CLANG) $(BPF_FLAGS) -MD -MP -c -o $@ $<

# Linking drops the DWARF, which the binary would otherwise carry.
$(BUILD)/%.skel.h: $(BUILD)/%.bpf.o
	$(BPFTOOL) gen object $(@:.skel.h=.linked.o) $<
	$(BPFTOOL) gen skeleton $(@:.skel.h=.linked.o) name $(notdir $*)_bpf >$@

# Changes, and so rebuilds everything, when the tools or flags do.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LINK) $(CLANG) $(BPF_FLAGS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@printenv FLAGS | cmp -s - $@ || printenv FLAGS >$@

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

packages:
	@.ci/install-packages

demo: packages
	@$(MAKE) -s -j$$(nproc) all $(BUILD)/examples/firewall.bpf.o
	@examples/demo $(BUILD)

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(shell find $(addprefix $(BUILD)/,src skeleton examples tests) -name '*.d' 2>/dev/null)
