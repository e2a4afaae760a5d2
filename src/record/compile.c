#include "record/compile.h"

#include <fcntl.h>

#include "base/input.h"
#include "base/text.h"
#include "base/tool.h"
#include "record/old_style.h"
#include "record/source_split.h"

/*
 * libc and kernel headers test the host's architecture macro. Without it they do not parse for the
 * BPF target, or they give structs another architecture's layout. With it, glibc declares functions
 * with floating-point and vector types that only the host has, so for BPF those are redefined as
 * plain types.
 *
 * The include directory is where Debian and its derivatives keep <asm/types.h>. Other distributions
 * do not need it.
 */
#if defined(__x86_64__)
#define AS_ON_HOST "-D__x86_64__", "-D__float128=long double", "-D__TC__=__DC__"
#define ARCH_FLAGS "-D__TARGET_ARCH_x86", "-idirafter", "/usr/include/x86_64-linux-gnu"
#elif defined(__aarch64__)
#define AS_ON_HOST                                                                          \
	"-D__aarch64__", "-D__neon_vector_type__=ext_vector_type", "-D__SVFloat32_t=float", \
		"-D__SVFloat64_t=double", "-D__SVBool_t=_Bool"
#define ARCH_FLAGS "-D__TARGET_ARCH_arm64", "-idirafter", "/usr/include/aarch64-linux-gnu"
#endif

/*
 * A virtual directory in which clang finds the built-in bpfgauge/hooks.h, wherever the binary is
 * installed.
 */
#define OWN_INCLUDES "/bpfgauge-built-in"

__asm__(".pushsection .rodata\n"
	"hooks_header: .incbin \"include/bpfgauge/hooks.h\"\n"
	".byte 0\n"
	".popsection");
extern const char hooks_header[] __attribute__((visibility("hidden")));

const char *const hook_names[N_HOOKS] = { "record_start", "record_end" };

#define LONGEST_OUTPUT (1 << 30)

#define FLAGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void add_all(struct strings *argv, const char *const *words)
{
	for (; *words; words++)
		strings_add(argv, must(strdup(*words)));
}

/*
 * Runs clang, with the flags in STEP after the user's. It reads the descriptor TEXT, or the source
 * file if TEXT is -1.
 */
static int clang(const struct source_file *source, bool for_host, const char *const *step, int text,
		 struct error *err)
{
	auto_close int header = memory_file(hooks_header, strlen(hooks_header), err);
	auto_free char *mapping = xasprintf(
		"{version: 0, use-external-names: false, roots: [{type: file, name: '" OWN_INCLUDES
		"/bpfgauge/hooks.h', external-contents: '/proc/self/fd/%d'}]}",
		header);
	auto_close int overlay = header < 0 ? header : memory_file(mapping, strlen(mapping), err);
	cleanup(strings_done) struct strings argv = {};
	auto_close int copy = -1;
	int ret;

	if (overlay < 0)
		return overlay;
	add_all(&argv, FLAGS(getenv("CLANG") ?: "clang", "-O2", "-Qunused-arguments", ARCH_FLAGS,
			     "-I", OWN_INCLUDES, "-ivfsoverlay"));
	strings_add(&argv, memory_file_path(overlay));
	add_all(&argv, for_host ? FLAGS("-fPIC", "-fstack-protector-strong",
					"-DBPF_NO_PRESERVE_ACCESS_INDEX") :
				  FLAGS("-g", "-target", "bpf", "-mcpu=v3", AS_ON_HOST));
	vec_each(flag, source->flags)
		if (!for_host || !starts_with(*flag, "-m"))
			strings_add(&argv, must(strdup(*flag)));
	add_all(&argv, step);
	/*
	 * Input from a pipe was copied to a file that clang cannot open by name, so pass it on
	 * standard input.
	 */
	if (text < 0 && input_path(source->path) != source->path) {
		text = copy = open(input_path(source->path), O_RDONLY | O_CLOEXEC);
		if (copy < 0)
			return fail_sys(err, -errno, "cannot read %s", source->path);
		add_all(&argv, FLAGS("-x", "c", "-"));
	} else if (text < 0) {
		add_all(&argv, FLAGS("-x", "c"));
		strings_add(&argv,
			    xasprintf("%s%s", *source->path == '-' ? "./" : "", source->path));
	}
	ret = tool_run(argv.at, text, (int[]){ header, overlay, -1 }, err);
	if (ret == -ENOENT)
		return hint(err, ret, "install clang, or name it in $CLANG; a .o file needs none");
	if (ret != -ECHILD)
		return ret;
	return old_style_in_source(source->path, err) ?:
							hint(err,
							     fail(err, -EINVAL, "clang could not compile %s%s",
				  for_host ? "the hooks of " : "", source->path),
							     "its messages are above; --clang-opt adds flags");
}

struct preprocessed {
	struct blob text;
	struct source_split split;
	struct blob ir; /* the most recent LLVM IR of the text */
	struct call_graph graph;
};

static void preprocessed_done(struct preprocessed *preprocessed)
{
	source_split_done(&preprocessed->split);
	blob_done(&preprocessed->text);
	blob_done(&preprocessed->ir);
	vec_done(&preprocessed->graph);
}

/* Reads and closes the descriptor OUTPUT. If OUTPUT is a negative errno, returns it. */
static int read_output(struct blob *blob, int output, struct error *err)
{
	auto_close int fd = output;
	auto_free char *path = memory_file_path(fd);

	return fd < 0 ? fd : file_read(path, LONGEST_OUTPUT, blob, err);
}

static int preprocess(struct preprocessed *result, const struct source_file *source, bool for_host,
		      struct error *err)
{
	int ret = read_output(&result->text, clang(source, for_host, FLAGS("-w", "-E"), -1, err),
			      err);

	if (!ret)
		source_split_find(&result->split, result->text.data);
	return ret;
}

static int check_hook(const struct declaration *hook, const char *path, struct error *err)
{
	auto_free char *section = must(strndup(hook->section.at, hook->section.length));
	const char *name = section + strlen(HOOK_SECTION);

	if (streq(name, hook_names[HOOK_START]) || streq(name, hook_names[HOOK_END]))
		return 0;
	return hint(err, fail(err, -EINVAL, "%s has the unknown hook '%s'", path, name),
		    "the hooks are " HOOK_SECTION "%s and " HOOK_SECTION "%s",
		    hook_names[HOOK_START], hook_names[HOOK_END]);
}

/* Compiles one part of the split source, with TAIL appended. Warnings were already shown. */
static int compile_part(const struct source_file *source, const struct source_split *split,
			enum split_part split_part, const char *tail, const char *const *step,
			struct error *err)
{
	auto_free char *text = NULL;
	auto_close int fd = -1;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	source_split_write(split, split_part, file);
	fputs(tail, file);
	fclose(file);
	fd = memory_file(text, size, err);
	return fd < 0 ? fd : clang(source, split_part == SPLIT_HOST, step, fd, err);
}

#define FROM_INPUT "-w", "-o", "-", "-x", "cpp-output", "-"
#define TO_OBJECT FLAGS("-c", FROM_INPUT)
#define TO_IR FLAGS("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", FROM_INPUT)

/*
 * Compiles that part to IR to find what it refers to. Returns 1 if the host hooks use function
 * bodies that were not yet marked as used.
 */
static int find_references(struct preprocessed *whole, const struct source_file *source,
			   enum split_part split_part, struct error *err)
{
	int ret;

	blob_done(&whole->ir);
	vec_done(&whole->graph);
	ret = read_output(&whole->ir,
			  compile_part(source, &whole->split, split_part, "", TO_IR, err), err);
	if (ret)
		return ret;
	call_graph_read(&whole->graph, whole->ir.data);
	return source_split_learn(&whole->split, &whole->graph);
}

int compile_programs(struct source_file *source, struct error *err)
{
	cleanup(preprocessed_done) struct preprocessed whole = {};
	auto_close int checked = -1;
	int ret;

	ret = preprocess(&whole, source, false, err);
	vec_each(declaration, &whole.split.declarations) {
		source->has_hooks |= declaration->is_hook;
		if (!ret && declaration->is_hook)
			ret = check_hook(declaration, source->path, err);
	}
	if (ret)
		return ret;
	if (!source->has_hooks)
		return clang(source, false, FLAGS("-c", "-o", "-"), -1, err);
	/*
	 * Run clang once on the unmodified file, so that its diagnostics match the user's source.
	 */
	checked = clang(source, false, FLAGS("-fsyntax-only"), -1, err);
	ret = checked < 0 ? checked : find_references(&whole, source, SPLIT_MARKED, err);
	return ret < 0 ? ret : compile_part(source, &whole.split, SPLIT_KERNEL, "", TO_OBJECT, err);
}

/* Generates the HOST_TABLE array as C source, because dlsym() cannot find static symbols. */
static char *host_table(const struct preprocessed *whole, const struct strings *names)
{
	char *text;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	fputs("\nconst struct { const char *name; void *address; unsigned long size; } " HOST_TABLE
	      "[] = {\n",
	      file);
	vec_each(hook, &whole->split.declarations)
		if (hook->is_hook)
			fprintf(file, "{ \"%.*s\", (void *)%.*s },\n", (int)hook->section.length,
				hook->section.at, (int)hook->name.length, hook->name.at);
	vec_each(name, names) {
		const struct global *global = call_graph_find(
			&whole->graph, (struct piece){ .at = *name, .length = strlen(*name) });

		/* A function's static variable has a dot in its name, and is out of reach. */
		if (global && global->used[SIDE_HOST] && !strchr(*name, '.'))
			fprintf(file, "{ \"%s\", (void *)&%s, sizeof(%s) },\n", *name, *name,
				*name);
	}
	fputs("{ 0 } };\n", file);
	fclose(file);
	return text;
}

int compile_hooks(const struct source_file *source, const struct strings *names, struct error *err)
{
	cleanup(preprocessed_done) struct preprocessed whole = {};
	auto_free char *table = NULL;
	auto_close int object = -1;
	int ret = preprocess(&whole, source, true, err);

	/*
	 * A function that only BPF programs use may not compile for the host. So start with only
	 * the host hooks' bodies, and in each iteration add the bodies that they are found to use.
	 */
	if (!ret)
		while ((ret = find_references(&whole, source, SPLIT_HOST, err)) > 0)
			;
	if (ret)
		return ret;
	table = host_table(&whole, names);
	object = compile_part(source, &whole.split, SPLIT_HOST, table, TO_OBJECT, err);
	/* Without -Bsymbolic, a map named "read" or "time" would be libc's function. */
	return object < 0 ? object :
			    clang(source, true,
				  FLAGS("-shared", "-Wl,-Bsymbolic,--no-as-needed,/proc/self/fd/0",
					"-lm", "-o", "/proc/self/fd/1"),
				  object, err);
}
