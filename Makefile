# "make" builds build/bpfgauge and installs nothing. docs/development.md lists the other targets.

BUILD ?= build
ifeq ($(origin CC),default)
CC = $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,cc)
endif
CLANG ?= clang
BPFTOOL ?= $(firstword $(shell PATH="$$PATH:/usr/sbin" command -v bpftool) bpftool)
CFLAGS ?= -O2 -g

.PHONY: all clean demo demo-packages build-packages packages FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/bpfgauge

include mk/dependencies.mk

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla \
	-Wno-unused-parameter -Wno-missing-field-initializers
HARDENING = -fPIE -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE $(FEATURES) -Isrc -I. -Iinclude -isystem $(BUILD) \
	$(LIBRARY_FLAGS) $(WARNINGS)
COMPILE = $(CC) $(TARGET_FLAGS) $(SOURCE_FLAGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(TARGET_FLAGS) $(CFLAGS) -pie -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
# The exported symbols are for the hooks that "record" loads.
LIBS = -Wl,--export-dynamic-symbol='perf_map_*' $(LINKED_LIBRARIES) -lm -pthread
BPF_FLAGS = -target bpf -mcpu=v3 -O2 -g -Wall -I. $(BPF_INCLUDES)

SOURCES := $(sort $(shell find src -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
SKELETONS := $(patsubst %.bpf.c,$(BUILD)/%.skel.h,$(wildcard skeleton/*.bpf.c))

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

# This file changes when the tools or flags do, so that everything is rebuilt. Every object depends
# on it, so this is also where a missing tool stops the build.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LINK) $(CLANG) $(BPF_FLAGS)
$(BUILD)/flags: FORCE
	$(call require,$(MISSING),build-packages)
	@mkdir -p $(@D)
	@printenv FLAGS | cmp -s - $@ || { printenv FLAGS >$@; \
		$(if $(LEFT_OUT),echo 'Building without $(LEFT_OUT): docs/development.md says what that leaves out.';) }

demo-packages build-packages:
	@.ci/install-packages $(@:-packages=)

packages:
	@.ci/install-packages test

demo: demo-packages
	$(call require,$(MISSING) $(call missing_commands,ip mount unshare),demo-packages)
	@$(MAKE) -s -j$$(nproc) all $(BUILD)/examples/firewall.bpf.o
	@examples/demo $(BUILD)

clean:
	rm -rf $(BUILD)

include mk/static.mk mk/release.mk tests/tests.mk
-include $(shell find $(addprefix $(BUILD)/,src static skeleton examples tests) -name '*.d' 2>/dev/null)
