# The targets that check the product: check, check-host, test, lint, fuzz and bench. The Makefile includes this.

CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
BPF_SOURCES := $(wildcard skeleton/*.bpf.c examples/*.bpf.c tests/bpf/*.bpf.c)
HOST_SOURCES := $(SOURCES) $(wildcard tests/unit/*.c tests/tools/*.c tests/fuzz/*.c)
RECORD_SOURCES := $(wildcard examples/record/*.c tests/cli/record/*.c)
C_FILES := $(shell find src include skeleton examples tests -name '*.[ch]')
SCRIPTS := $(shell grep -rlE '^\#(!.*[ /](ba)?sh$$| shellcheck shell=)' \
	.ci bash-completion examples tests) $(wildcard tests/*/*.bats tests/*/*.bash)

.PHONY: check check-host host-programs sanitized-programs test test-programs unit-tests fuzz fuzz-programs fuzzers bench lint lint-format lint-scripts lint-man lint-gcc lint-clang

check:
	$(call require,$(call missing_commands,bats jq) $(if $(call has_library,cmocka),,cmocka),packages)
	@$(MAKE) -s -j$$(nproc) all unit-tests sanitized-programs
	@tests/run unit user

check-host: packages
	@$(MAKE) -s -j$$(nproc) host-programs
	@tests/run host $(FILES)

test: packages
	@$(MAKE) -s -j$$(nproc) test-programs
	@tests/run

bench: packages
	@$(MAKE) -s -j$$(nproc) all $(TOOLS) $(BPF_SOURCES:%.c=$(BUILD)/%.o)
	@tests/bench/run $(BENCHMARKS)

FUZZ_SECONDS ?= 300
fuzz: packages
	@$(MAKE) -s -j$$(nproc) fuzz-programs
	@tests/fuzz/run $(PARSERS) -max_total_time=$(FUZZ_SECONDS)

fuzz-programs: $(BPF_SOURCES:%.c=$(BUILD)/%.o)
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' HARDENING=-fPIE fuzzers

fuzzers: $(FUZZERS)

$(FUZZERS): %: %.o $(BUILD)/product.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

test-programs: fuzz-programs host-programs unit-tests sanitized-programs

host-programs: all static $(TOOLS) $(BPF_SOURCES:%.c=$(BUILD)/%.o)

sanitized-programs:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' HARDENING=-fPIE all unit-tests

unit-tests: $(UNIT_TESTS)

$(BUILD)/product.a: $(filter-out %/main.o,$(OBJECTS))
	$(RM) $@
	$(AR) qcs $@ $^

$(UNIT_TESTS) $(TOOLS): %: %.o $(BUILD)/product.a
	$(LINK) -o $@ $^ $(LIBS) $(call pkg_config,--libs cmocka)

$(BUILD)/tests/tools/workload.o: private override CFLAGS += -O0 -fno-omit-frame-pointer
$(BUILD)/tests/bpf/no_btf.bpf.o: private BPF_FLAGS += -g0

lint: lint-format lint-scripts lint-man lint-gcc lint-clang \
	$(patsubst %,$(BUILD)/tidy/%.ok,$(HOST_SOURCES) $(BPF_SOURCES) $(RECORD_SOURCES))

lint-format:
	$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

lint-scripts:
	shellcheck --external-sources $(SCRIPTS)

lint-man:
	mandoc -Tlint man/*.8

lint-gcc lint-clang: lint-%:
	$(MAKE) BUILD=$(BUILD)/$@ CC=$* CFLAGS='-O2 -Werror' all

$(RECORD_SOURCES:%=$(BUILD)/tidy/%.ok): $(BUILD)/tidy/%.ok: % .clang-tidy
	$(CLANG_TIDY) --quiet $< -- $(BPF_FLAGS) -Iinclude -D__$$(uname -m)__ 2>/dev/null
	@mkdir -p $(@D) && touch $@

$(BUILD)/tidy/%.bpf.c.ok: %.bpf.c $(BUILD)/%.bpf.o .clang-tidy
	$(CLANG_TIDY) --quiet $< -- $(BPF_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

$(BUILD)/tidy/%.c.ok: %.c $(BUILD)/%.o .clang-tidy
	$(CLANG_TIDY) --quiet $< -- $(SOURCE_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@
