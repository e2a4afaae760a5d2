/* The parts of "record" that need no kernel: terms, filters, the two halves, and branch records. */
#include "tests/unit/unit.h"

#include "base/text.h"
#include "record/output.h"
#include "record/source_split.h"

static void a_file_ends_before_its_terms(void **state)
{
	assert_int_equal(file_spec_path_length("a.c/b.o"), 7);
	assert_int_equal(file_spec_path_length("a.c/x.c/var:path=y.c/"), 7);
	assert_int_equal(file_spec_path_length("cpu/event=0x3c/"), 0);
	assert_int_equal(file_spec_path_length("a.cpp"), 0);
}

static void terms_split_only_before_a_term(void **state)
{
	cleanup(file_spec_done) struct file_spec spec = {};
	struct error err;

	assert_int_equal(
		file_spec_parse(
			&spec, "x.o/map:a.b.value[1,3...5]=[1,2],maps:c.event=cpu/a=1,b=2//", &err),
		0);
	assert_int_equal(spec.terms.len, 2);
	assert_string_equal(spec.terms.at[0].name, "a.b");
	assert_string_equal(spec.terms.at[0].word, "[1,2]");
	assert_int_equal(spec.terms.at[0].slots.at[1].last, 5);
	assert_string_equal(spec.terms.at[1].word, "cpu/a=1,b=2/");
}

static void bad_terms_are_refused(void **state)
{
	static const char *const bad[] = { "x.c/var:a=1",
					   "x.c/var:a/",
					   "x.c/map:a=1/",
					   "x.c/map:a.value[]=1/",
					   "x.c/map:a.value[5...3]=1/",
					   "x.c/map:a.value[1=1/",
					   "x.c/map:a.value[-1]=1/",
					   "x.c/map:a.value[4294967296]=1/" };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		cleanup(file_spec_done) struct file_spec spec = {};
		struct error err;

		assert_int_equal(file_spec_parse(&spec, bad[i], &err), -EINVAL);
	}
}

static void named_values_fall_on_the_kernels_bits(void **state)
{
	union perf_mem_data_src source = { .mem_op = PERF_MEM_OP_STORE,
					   .mem_lvl_num = PERF_MEM_LVLNUM_RAM,
					   .mem_snoopx = PERF_MEM_SNOOPX_PEER,
					   .mem_remote = 1,
					   .mem_lock = PERF_MEM_LOCK_LOCKED,
					   .mem_blk = PERF_MEM_BLK_ADDR,
					   .mem_dtlb = PERF_MEM_TLB_L2 | PERF_MEM_TLB_MISS,
					   .mem_hops = PERF_MEM_HOPS_2 };
	struct filter filter = {};
	struct error err;

	assert_int_equal(
		filter_parse(&filter,
			     "mem_op==store,mem_lvl==ram,mem_snoop==peer,mem_remote==remote,"
			     "mem_lock==locked,mem_blk==by_addr,mem_dtlb==l2_miss||mem_hops==hops2",
			     &err),
		0);
	assert_int_equal(filter.count, 8);
	for (size_t i = 0; i < filter.count; i++) {
		assert_int_equal(source.val & filter.conditions[i].mask,
				 filter.conditions[i].value);
		assert_int_equal(filter.conditions[i].or_next, i == 6);
	}
}

static void a_bad_filter_points_at_its_fault(void **state)
{
	static const char *const bad[][2] = {
		{ "", "^" },
		{ "pid ==", "      ^" },
		{ "pid == 1,", "         ^" },
		{ "pid == 1 && cpu == 1", "         ^" },
		{ "pid == 4294967296", "       ^" },
		{ "mem_op == l1", "          ^" },
		{ "addr > -1", "       ^" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct filter filter = {};
		struct error err;

		assert_int_equal(filter_parse(&filter, bad[i][0], &err), -EINVAL);
		assert_string_equal(strchr(err.detail, '\n') + 3, bad[i][1]);
	}
}

static char *half_of(const char *text, const char *ir, enum split_part split_part)
{
	cleanup(source_split_done) struct source_split split = {};
	auto_vec struct call_graph graph = {};
	char *result;
	size_t size;
	FILE *file = open_memstream(&result, &size);

	source_split_find(&split, text);
	call_graph_read(&graph, ir);
	source_split_learn(&split, &graph);
	source_split_write(&split, split_part, file);
	fclose(file);
	return result;
}

#define STRUCT "struct __attribute__((packed)) { int a; } s = { 1 };\n"
#define PROGRAM "__attribute__((section(\"xdp\"))) int p(void);\ntypeof(p()) p(void)"
#define HOOK "__attribute__((section(\"perfhook:x\"), used)) void h(void *c)"

static void each_half_keeps_what_it_uses_and_its_lines(void **state)
{
	const char *text = STRUCT "const volatile int v;\nint both(void) { return '}'; }\n"
				  "int host(void) {\n# 9 \"f}.c\"\n puts(\"\\\"}\"); }\n" PROGRAM
				  " {\n both(); }\n" HOOK " { host(); both(); }";
	const char *ir =
		"define i32 @both() {\n asm \"" BODY_MARK "2\"\n}\n"
		"define i32 @host() {\n asm \"" BODY_MARK "3\"\n}\n"
		"@text = c\"@host\"\n"
		"define i32 @p() section \"xdp\" {\n asm \"" BODY_MARK "5\"\n @both @text\n}\n"
		"define void @h() section \"perfhook:x\" {\n @host @both @p\n}\n";
	auto_free char *kernel = half_of(text, ir, SPLIT_KERNEL),
		       *host = half_of(text, ir, SPLIT_HOST);

	assert_string_equal(kernel, STRUCT "const volatile int v;\nint both(void) { return '}'; }\n"
					   "int host(void) ;\n# 9 \"f}.c\"\n\n" PROGRAM
					   " {\n both(); }\n" HOOK " ;");
	assert_string_equal(host,
			    STRUCT "  volatile int v;\nint both(void) { return '}'; }\n"
				   "int host(void) {\n# 9 \"f}.c\"\n puts(\"\\\"}\"); }\n" PROGRAM
				   " { __asm__(\"/* " BODY_MARK
				   "5 */\"); __builtin_trap(); }\n\n" HOOK " { host(); both(); }");
}

#define PROGRAM_AT UINT64_C(0xffffffffc0000000)
#define HELPER_AT UINT64_C(0xffffffff81000000)

/* A kernel with one helper, and one program with one line. */
static void make_symbolizer(struct symbolizer *symbolizer)
{
	symbolizer->thread_ids.key_size = sizeof(uint32_t);
	symbols_add(&symbolizer->code.symbols, HELPER_AT, 64, "helper", 6);
	code_map_change(&symbolizer->code,
			&(struct code_change){ .address = PROGRAM_AT,
					       .size = 64,
					       .symbol = "bpf_prog_0123456789abcdef_firewall" });
	*vec_add(&symbolizer->code.images.at->lines) =
		(struct image_line){ .address = PROGRAM_AT,
				     .number = 12,
				     .file = must(strdup("/src/fw.c")),
				     .source = must(strdup("if (drop)")) };
}

static void branch_records_are_decoded_and_ranked(void **state)
{
	cleanup(symbolizer_close) struct symbolizer symbolizer = {};
	struct branch_message message = {
		.size = 5 * 24,
		.entries = { { .from = HELPER_AT + 9, .to = 0x1000 },
			     { .from = PROGRAM_AT + 4, .to = HELPER_AT, .mispred = 1 },
			     { .from = PROGRAM_AT + 4, .to = HELPER_AT, .predicted = 1 },
			     { .from = PROGRAM_AT + 8, .to = HELPER_AT, .predicted = 1 },
			     { .from = PROGRAM_AT + 8, .to = HELPER_AT, .predicted = 1 } }
	};
	static const int other_sizes[] = { 0, 0, -ENOENT, 25, 6 * 24 };
	size_t sent = offsetof(struct branch_message, entries) + message.size + 4, size;
	struct branches branches = {};
	auto_free char *text = NULL;
	struct out out = { .writer.file = open_memstream(&text, &size) };

	make_symbolizer(&symbolizer);
	branches_add(&branches, &symbolizer, &message, sent);
	for (size_t i = 0; i < ARRAY_SIZE(other_sizes); i++) {
		message.size = other_sizes[i];
		branches_add(&branches, &symbolizer, &message, sent);
	}
	assert_int_equal(branches.failed, 1);
	assert_int_equal(branches.failure, -ENOENT);
	assert_int_equal(branches.malformed, 2);
	ranking_sort(&branches.pairs);
	out_branches(&out, &branches, &symbolizer);
	fclose(out.writer.file);
	ranking_done(&branches.pairs);
	assert_string_equal(
		text, "  share  branches  mispredicted  from                to\n"
		      "  80.0%         4         25.0%  firewall (fw.c:12)  helper     if (drop)\n"
		      "  20.0%         1             -  helper              [unknown]\n"
		      "5 branches in 1 samples; 2 samples had none\n");
}

RUN_TESTS(TEST(a_file_ends_before_its_terms), TEST(terms_split_only_before_a_term),
	  TEST(bad_terms_are_refused), TEST(named_values_fall_on_the_kernels_bits),
	  TEST(a_bad_filter_points_at_its_fault), TEST(each_half_keeps_what_it_uses_and_its_lines),
	  TEST(branch_records_are_decoded_and_ranked))
