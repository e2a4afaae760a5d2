# Finds the tools and libraries. It sets the flags that use them, and MISSING for those that the
# build needs and does not have.

TARGET_FLAGS = $(if $(SYSROOT),--sysroot=$(SYSROOT))
TRIPLET := $(shell $(CC) -dumpmachine 2>/dev/null)
comma := ,
space := $() $()

# A sysroot's .pc files are in one of these directories, depending on its distribution.
SYSROOT_PC = $(subst $(space),:,$(patsubst %,$(SYSROOT)/usr/%/pkgconfig,lib/$(TRIPLET) lib64 lib share))
PKG_CONFIG ?= $(if $(SYSROOT),,$(CROSS_COMPILE))pkg-config
pkg_config = $(shell $(if $(SYSROOT),PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(SYSROOT_PC)) \
	$(PKG_CONFIG) $(1) 2>/dev/null)
has_library = $(if $(call pkg_config,--modversion '$(1)'),yes)

# The name that linking with the library $(1) would record. The optional libraries that are opened at
# run time are opened by that name. $(2) is the library's directory, if the linker does not search it.
soname = $(shell readelf -d $$($(CC) $(TARGET_FLAGS) $(addprefix -B,$(2)) -print-file-name=lib$(1).so 2>/dev/null) \
	2>/dev/null </dev/null | sed -n 's/.*SONAME.*\[\(.*\)]/\1/p')
soname_by_pkg_config = $(if $(call has_library,$(2)),$(call soname,$(1),$(call pkg_config,--variable=libdir $(2))))

# Optional libraries are built in where they are found. "make LIBPFM=" leaves one out.
NCURSES := $(call has_library,ncursesw)
LIBPCAP := $(call soname_by_pkg_config,pcap,libpcap)
CAPSTONE := $(call soname_by_pkg_config,capstone,capstone)
LIBDW := $(call soname_by_pkg_config,dw,libdw)
# libpfm4 has no .pc file.
LIBPFM := $(call soname,pfm)
OPTIONAL = NCURSES LIBPFM LIBPCAP CAPSTONE LIBDW
FEATURES := $(foreach name,$(OPTIONAL),$(if $($(name)),-DHAVE_$(name)=$($(name))))
LEFT_OUT := $(strip $(if $(NCURSES),,ncursesw) $(if $(LIBPFM),,libpfm4) $(if $(LIBPCAP),,libpcap) \
	$(if $(CAPSTONE),,capstone) $(if $(LIBDW),,libdw))

LINKED = libbpf libelf zlib json-c $(if $(NCURSES),ncursesw)
LINKED_LIBRARIES := $(call pkg_config,--libs $(LINKED))
# As system directories, so that our warnings do not apply to their headers.
LIBRARY_FLAGS := $(patsubst -I%,-isystem%,$(filter-out -I$(SYSROOT)/usr/include,\
	$(call pkg_config,--cflags-only-I $(LINKED) $(if $(LIBPCAP),libpcap) $(if $(CAPSTONE),capstone) \
	$(if $(LIBDW),libdw))))

# For the BPF target, clang does not search the directory that has <asm/types.h>. So it gets the list
# that it uses for the host, and then libbpf's directory.
BPF_INCLUDES := $(addprefix -idirafter ,$(shell $(CLANG) -v -E -xc /dev/null 2>&1 | \
	sed -n '/<...> search starts/,/End of search/s/^ //p') $(call pkg_config,--variable=includedir libbpf))

missing_commands = $(foreach tool,$(1),$(if $(shell PATH="$$PATH:/usr/sbin" command -v $(tool)),,$(tool)))
missing_libraries = $(if $(call has_library,libbpf >= 1.1),,libbpf>=1.1) \
	$(foreach name,libelf zlib json-c,$(if $(call has_library,$(name)),,$(name)))
MISSING = $(call missing_commands,$(firstword $(CC)) $(firstword $(CLANG)) $(BPFTOOL) readelf) \
	$(or $(call missing_commands,$(firstword $(PKG_CONFIG))),$(missing_libraries))

# In a recipe, this stops make if the list $(1) is not empty. The target $(2) installs the items.
require = $(if $(strip $(1)),$(error Missing: $(subst $(space),$(comma) ,$(strip $(1))). $(remedy)))
remedy = $(if $(CROSS_COMPILE),Install the cross compiler$(comma) and set SYSROOT to a directory with the \
	target's libraries,Install them$(comma) with the libraries' headers; on Debian$(comma) 'sudo make $(2)' does)
