# "make static": one file that needs no library, loader or data file at run time.

.PHONY: static

# Only the files that open libraries differ from the usual build.
STATIC_SOURCES := $(shell grep -l '"base/library.h"' $(SOURCES))
STATIC_OBJECTS = $(STATIC_SOURCES:%.c=$(BUILD)/static/%.o) $(filter-out $(STATIC_SOURCES:%.c=$(BUILD)/%.o),$(OBJECTS))
STATIC_FLAGS = -DSTATIC_BUILD -DXTERM_DESCRIPTION="\"$$(infocmp -0 -q -Q2 xterm | tr -d '\t\n')\""

# We only read capture files. These definitions keep out what libpcap needs for other jobs: capture on
# D-Bus and RDMA, and resolving names in filters. Those need shared libraries.
UNUSED_IN_LIBPCAP = dbus_create dbus_findalldevs rdmasniff_create rdmasniff_findalldevs \
	getaddrinfo gethostbyname getnetbyname_r getprotobyname_r
STATIC_LIBS = -ldw $(call pkg_config,--static --libs $(LINKED) capstone) $(call pkg_config,--libs libpcap) \
	$(foreach name,$(UNUSED_IN_LIBPCAP),-Wl,--wrap=$(name),--defsym=__wrap_$(name)=abort) \
	-Wl,--wrap=syscall -lpfm -lm -pthread

ifneq ($(and $(CROSS_COMPILE),$(if $(SYSROOT),,yes),$(if $(call has_library,libbpf),,yes),$(shell command -v apt-get)),)
# This machine does not have the target's libraries, so Debian's are unpacked into the cache.
static:
	$(call require,$(call missing_commands,$(CC)))
	root=$$(tests/vm/fetch root $(if $(filter aarch64%,$(TRIPLET)),arm64,amd64)) && $(MAKE) SYSROOT=$$root/tree $@
else
static: $(BUILD)/bpfgauge-static
endif

$(BUILD)/bpfgauge-static: $(STATIC_OBJECTS)
	$(filter-out -pie,$(LINK)) -static-pie -Wl,--gc-sections -o $@ $^ $(STATIC_LIBS)

$(BUILD)/static/%.o: %.c $(BUILD)/flags | $(SKELETONS)
	$(call require,$(LEFT_OUT) $(call missing_commands,infocmp),build-packages)
	@mkdir -p $(@D)
	$(COMPILE) $(STATIC_FLAGS) -MD -MP -c -o $@ $<
