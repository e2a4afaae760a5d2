#include "object/verifier_log.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define MOST_REASON_LINES 3

static const char *next_line(const char *line)
{
	const char *end = strchrnul(line, '\n');

	return end + (*end == '\n');
}

uint64_t log_number_after(const char *line, const char *label)
{
	const char *found = memmem(line, strcspn(line, "\n"), label, strlen(label));

	return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

static bool is_function_summary(const char *line)
{
	return starts_with(line, "subprog ") &&
	       memmem(line, strcspn(line, "\n"), " insns_self ", 12);
}

/* The depths are in one line, as "stack depth 8+16", or in newer kernels in a line each. */
void verifier_stats_parse(struct verifier_stats *stats, const char *log)
{
	for (const char *line = log; *line; line = next_line(line)) {
		if (starts_with(line, "processed ")) {
			stats->known = true;
			stats->insns = log_number_after(line, "processed ");
			stats->limit = log_number_after(line, "(limit ");
			stats->states = log_number_after(line, " total_states ");
		} else if (starts_with(line, "stack depth ")) {
			const char *at = line + strlen("stack depth ");

			for (stats->stack_depths.len = 0; isdigit((unsigned char)*at);
			     at += *at == '+') {
				*vec_add(&stats->stack_depths) = strtoul(at, NULL, 10);
				at += strspn(at, DIGITS);
			}
		} else if (is_function_summary(line)) {
			*vec_add(&stats->stack_depths) = log_number_after(line, " stack ");
		}
	}
}

size_t log_line_insn(const char *line)
{
	const char *rest = line + strspn(line, DIGITS);

	return rest > line && starts_with(rest, ": (") && isxdigit((unsigned char)rest[3]) &&
			       isxdigit((unsigned char)rest[4]) && rest[5] == ')' ?
		       strtoull(line, NULL, 10) :
		       NO_INSN;
}

/* True for the lines that every log has: register states, source lines and statistics. */
static bool is_routine(const char *line)
{
	static const char *const starts[] = {
		" ",
		"\n",
		";",
		"from ",
		"func#",
		"Func#",
		"Validating ",
		"caller:",
		"callee:",
		"returning from",
		"to caller",
		"last_idx",
		"regs=",
		"parent ",
		"mark_precise",
		"path-sensitive run",
		"processed ",
		"verification time",
		"stack depth ",
		"cur state:",
		"old state:",
		"entering loop",
		"exiting loop",
		"loop at ",
		"call at ",
		"pass ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(line, starts[i]))
			return true;
	return is_function_summary(line) ||
	       (isdigit((unsigned char)*line) && line[strspn(line, DIGITS)] == ':');
}

static const char *advice_for(const char *reason)
{
	static const struct {
		const char *signs[7], *advice;
	} known[] = {
		{ { "invalid access to packet", "outside of the packet" },
		  "check the packet's length before this access, with the same pointer: if ((void *)(header + 1) > data_end) return ...; check again after a helper that changes the packet" },
		{ { "_or_null", "Possibly NULL pointer" },
		  "the pointer may be null: test it before this use, as in: if (!value) return ...;" },
		{ { "infinite loop", "back-edge", "loop is not bounded" },
		  "the loop needs a bound that the verifier can see: count up to a constant, or use bpf_loop()" },
		{ { "is too large", "too complex", "too many states" },
		  "the verifier reached its limit: 'prog verify ... by line' shows where it works hardest; give a loop there a small constant bound or use bpf_loop(), or move the code into a global function, which is verified only once" },
		{ { "combined stack size", "call stack of", "stack size" },
		  "the functions of a call chain share 512 bytes of stack: keep large variables in a per-CPU array, or make the chain shorter" },
		{ { "stack off=", "from stack", "to stack", "stack access", "invalid stack" },
		  "an access to the stack must stay inside its variable and within 512 bytes, and read only what was written: bound the index, and initialise the whole variable, padding included" },
		{ { "unbounded", "min value is negative", "outside of the allowed memory range",
		    "invalid access to map value", "invalid access to memory" },
		  "the index or size needs a bound that the verifier can see: make it unsigned, and test it just before this use, as in: if (i >= SIZE) return ...;" },
		{ { "invalid mem access 'scalar'", "invalid mem access 'inv'" },
		  "this is a number to the verifier, and not a pointer: read kernel or user memory with bpf_probe_read_kernel() or bpf_probe_read_user()" },
		/* libbpf puts a call of this number in place of a relocation that it cannot make.
		 */
		{ { "unknown#195896080", "CO-RE relocation" },
		  "this kernel lacks a type or field that the line uses: guard it with bpf_core_field_exists() or bpf_core_type_exists()" },
		{ { "GPL" },
		  "declare a licence that is compatible with the GPL, in SEC(\"license\")" },
		{ { "Unreleased reference" },
		  "release or submit what the program acquired, on every path to its end" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		for (const char *const *sign = known[i].signs; *sign; sign++)
			if (strstr(reason, *sign))
				return known[i].advice;
	return NULL;
}

/* The reason follows the last instruction that was traced. Some checks trace none, and name it. */
bool rejection_parse(struct rejection *rejection, const char *log)
{
	unsigned int lines = 0;
	const char *named;

	*rejection = (struct rejection){ .insn = NO_INSN };
	for (const char *line = log; *line; line = next_line(line)) {
		size_t insn = log_line_insn(line);

		if (insn != NO_INSN) {
			rejection->insn = insn;
			*rejection->reason = '\0';
			lines = 0;
		} else if (!is_routine(line) && lines++ < MOST_REASON_LINES) {
			TEXT_APPEND(rejection->reason, "%s%.*s", lines > 1 ? "; " : "",
				    (int)strcspn(line, "\n"), line);
		}
	}
	named = strstr(rejection->reason, "insn ");
	if (rejection->insn == NO_INSN && named && isdigit((unsigned char)named[strlen("insn ")]))
		rejection->insn = log_number_after(named, "insn ");
	rejection->advice = advice_for(rejection->reason);
	return *rejection->reason;
}

/* Code that the compiler gave no line belongs most nearly to the line before it. */
const struct linked_line *rejection_line(const struct rejection *rejection,
					 const struct linked_code *code)
{
	const struct linked_line *line =
		rejection->insn < code->insns.len ? linked_line_at(code, rejection->insn) : NULL;

	while (line && !line->number)
		line = line > code->lines.at ? line - 1 : NULL;
	return line;
}

void rejection_describe(const struct rejection *rejection, const struct linked_code *code,
			const char *path, const char *log, struct error *err)
{
	const struct linked_line *line = rejection_line(rejection, code);
	auto_free char *where = line ? xasprintf(" at %s:%u", basename(line->file), line->number) :
				rejection->insn != NO_INSN ?
				       xasprintf(" at instruction %zu", rejection->insn) :
				       NULL;

	error_describe(err, false, 0, "the verifier rejected %s of %s%s: %s", code->name, path,
		       where ?: "", rejection->reason);
	error_keep_tail(err, log);
	if (line && *line->source)
		TEXT_APPEND(err->detail, "\n\n%s:%u: %s", line->file, line->number, line->source);
	error_hint(err, "%s", rejection->advice ?: "--debug shows the verifier's whole log");
}
