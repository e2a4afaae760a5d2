#include "kernel/symbol_table.h"

#include "base/file.h"
#include "base/search.h"
#include "base/text.h"
#include "kernel/privilege.h"

/* /proc/kallsyms has no sizes. A function ends at the next symbol, or after this many bytes. */
#define LONGEST_FUNCTION (128 << 10)
#define LONGEST_TRAMPOLINE 4096

struct symbol {
	uint64_t address;
	uint32_t name; /* an offset into symbols->names */
	uint32_t longest;
};

int fail_hidden_addresses(struct error *err)
{
	auto_free char *setting = file_line("/proc/sys/kernel/kptr_restrict");
	int ret = fail(err, -EPERM,
		       "the kernel hides its addresses, so code cannot be named or read");

	if (setting && streq(setting, "2"))
		return hint(err, ret, "kernel.kptr_restrict is 2: set it to 0 or 1%s",
			    have_capability(CAP_SYSLOG) ? "" : ", and run with CAP_SYSLOG");
	return hint(err, ret, "this needs CAP_SYSLOG, in the host's user namespace");
}

static int by_address(const void *a, const void *b)
{
	const struct symbol *x = a, *y = b;

	return by_first_u64(a, b) ?: (x->name > y->name) - (x->name < y->name);
}

void symbols_add(struct symbols *symbols, uint64_t address, uint32_t longest, const char *name,
		 size_t length)
{
	*vec_add(&symbols->all) = (struct symbol){ .address = address,
						   .name = symbols->names.len,
						   .longest = longest };
	memcpy(vec_add_many(&symbols->names, length + 1), name, length);
}

void symbols_sort(struct symbols *symbols)
{
	vec_sort(&symbols->all, by_address);
}

int symbols_read(struct symbols *symbols, struct error *err)
{
	auto_fclose FILE *file = fopen("/proc/kallsyms", "re");
	auto_free char *line = NULL;
	size_t size, length;

	if (!file)
		return fail_sys(err, -errno, "cannot read /proc/kallsyms");
	/* "ffffffff81000000 T name\t[module]" */
	while (getline(&line, &size, file) > 0) {
		char *rest;
		uint64_t address = strtoull(line, &rest, 16);
		bool from_bpf = ends_with(rest, "[bpf]\n");

		if (!address || strlen(rest) < 4 || !strchr("tTwW", rest[1]) ||
		    (from_bpf ? !symbols->with_programs && starts_with(rest + 3, "bpf_prog_") :
				starts_with(rest + 3, "__pfx_")))
			continue;
		rest += 3;
		/* The module is stored as a second string, after the name. */
		length = strcspn(rest, "]\n");
		rest[length] = '\0';
		rest[strcspn(rest, "\t")] = '\0';
		if (!symbols->keep || symbols->keep(rest))
			symbols_add(symbols, address,
				    from_bpf ? LONGEST_TRAMPOLINE : LONGEST_FUNCTION, rest,
				    length + 1);
	}
	if (!symbols->all.len)
		return fail_hidden_addresses(err);
	symbols_sort(symbols);
	return 0;
}

void symbols_done(struct symbols *symbols)
{
	vec_done(&symbols->all);
	vec_done(&symbols->names);
}

uint32_t symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t low = vec_count_up_to(&symbols->all, address);

	if (!low || address - symbols->all.at[low - 1].address >= symbols->all.at[low - 1].longest)
		return NO_SYMBOL;
	return low - 1;
}

const char *symbols_at(const struct symbols *symbols, uint64_t address)
{
	uint32_t number = symbols_find(symbols, address);

	return number != NO_SYMBOL && symbols->all.at[number].address == address ?
		       symbols_name(symbols, number) :
		       NULL;
}

uint64_t symbols_address(const struct symbols *symbols, const char *name)
{
	vec_each(symbol, &symbols->all)
		if (streq(symbols->names.at + symbol->name, name))
			return symbol->address;
	return 0;
}

const char *symbols_name(const struct symbols *symbols, uint32_t number)
{
	return number == NO_SYMBOL ? "[unknown]" : symbols->names.at + symbols->all.at[number].name;
}

const char *symbols_module(const struct symbols *symbols, uint32_t number)
{
	const char *bracket = strchr(symbols_name(symbols, number), '\0') + 1;

	return *bracket ? bracket + 1 : NULL;
}

bool symbols_is_interrupt(const struct symbols *symbols, uint32_t number)
{
	const char *name = symbols_name(symbols, number);

	return starts_with(name, "asm_sysvec_") || streq(name, "asm_common_interrupt") ||
	       streq(name, "el1h_64_irq");
}

void kernel_variables_find(const char *const *names, uint64_t *addresses, size_t count)
{
	auto_fclose FILE *file = fopen("/proc/kallsyms", "re");
	auto_free char *line = NULL;
	size_t size;

	memset(addresses, 0, count * sizeof(*addresses));
	while (file && getline(&line, &size, file) > 0) {
		char *rest;
		uint64_t address = strtoull(line, &rest, 16);

		rest[strcspn(rest, "\n")] = '\0';
		for (size_t i = 0; strlen(rest) > 3 && i < count; i++)
			if (streq(rest + 3, names[i]))
				addresses[i] = address;
	}
}
