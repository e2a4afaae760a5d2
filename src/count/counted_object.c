#include "count/counted_object.h"

#include "base/log.h"
#include "code/insn.h"
#include "count/rewrite.h"
#include "kernel/cursor.h"
#include "kernel/prog.h"
#include "object/verifier_run.h"

static char *map_name_of(const struct object_file *file, int fd)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object)
		if (fd != NO_MAP && bpf_map__fd(map) == fd)
			return xasprintf("%s", bpf_map__name(map));
	return NULL;
}

static void find_calls(struct counted_program *program, struct callees *callees,
		       const struct object_file *file, const struct load_request *request,
		       const struct registers *registers)
{
	for (size_t at = 0; at < program->code.insns.len; at++) {
		const struct bpf_insn *insn = &program->code.insns.at[at];

		if (insn_is_call(insn) && insn->src_reg != BPF_PSEUDO_CALL)
			*vec_add(&program->calls) = (struct call_site){
				.at = at,
				.helper = callee_name(callees, request, insn),
				.map = map_name_of(file,
						   registers_map_of_call(&registers[at], insn))
			};
	}
}

/* Both kinds of record start with their instruction's position. The first stays at the start. */
static void *move_records(uint64_t records, uint32_t count, uint32_t size,
			  const struct rewritten *copy)
{
	char *moved = count ? xmemdup(request_pointer(records), (size_t)count * size) : NULL;

	for (size_t i = 1; i < count; i++) {
		uint32_t *position = (uint32_t *)(moved + i * size);

		*position = copy->positions.at[*position];
	}
	return moved;
}

static bool saves_registers(const struct counted_program *program)
{
	vec_each(block, &program->blocks)
		if (block->n_saved)
			return true;
	return false;
}

static int fail_copy_refused(const struct counted_program *program,
			     const struct load_request *request, int cause, struct error *err)
{
	cleanup(verifier_run_done) struct verifier_run run = VERIFIER_RUN_INIT;
	struct rejection rejection;

	verifier_run(&run, request, LOG_LAST_PATH);
	if (!rejection_parse(&rejection, run.log))
		return fail_sys(err, cause,
				"the kernel loads it, and refuses the copy with counters");
	return fail(err, cause, "the verifier accepts it, and refuses the copy with counters%s: %s",
		    strstr(rejection.reason, "stack") && saves_registers(program) ?
			    ", which needs up to 16 more bytes of stack where no register is free" :
			    "",
		    rejection.reason);
}

/* Returns the copy's descriptor. */
static int load_copy(struct counted_program *program, const struct load_request *original,
		     const struct verifier_run *run, struct error *err)
{
	size_t n_counters = FIRST_BLOCK_COUNTER + program->blocks.len;
	cleanup(rewritten_done) struct rewritten copy = {};
	struct load_request request = *original;
	union bpf_attr *attr = &request.attr;
	auto_free uint32_t *depths = xcalloc(program->code.funcs.len, sizeof(*depths));
	auto_free void *funcs = NULL;
	auto_free void *lines = NULL;
	int ret;

	verifier_run_stack_depths(run, &program->code, depths);
	program->counters =
		bpf_map_create(BPF_MAP_TYPE_ARRAY, OWN_PREFIX "counts", sizeof(uint32_t),
			       n_counters * sizeof(uint64_t), 1, NULL);
	if (program->counters < 0)
		return fail_bpf(err, program->counters, "cannot create a map for its counters");
	ret = rewrite(
		&copy, &program->code, &program->blocks,
		&(struct rewrite_opts){ .counters = program->counters, .stack_depths = depths },
		err);
	if (ret)
		return ret;
	funcs = move_records(attr->func_info, attr->func_info_cnt, attr->func_info_rec_size, &copy);
	lines = move_records(attr->line_info, attr->line_info_cnt, attr->line_info_rec_size, &copy);
	attr->func_info = (uintptr_t)funcs;
	attr->line_info = (uintptr_t)lines;
	attr->insns = (uintptr_t)copy.insns.at;
	attr->insn_cnt = copy.insns.len;
	ret = load_request_send(&request);
	if (ret < 0)
		return fail_copy_refused(program, &request, ret, err);
	vec_add_many(&program->now, n_counters);
	vec_add_many(&program->before, n_counters);
	return ret;
}

static int load(void *context, const struct object_file *file, struct bpf_program *original,
		const struct load_request *request)
{
	cleanup(verifier_run_done) struct verifier_run run = VERIFIER_RUN_INIT;
	struct counted_object *object = context;
	auto_free struct registers *registers = NULL;
	struct counted_program *program;
	struct error why;
	int fd;

	/* This is done again as libbpf asked, so that its log explains the failure. */
	if (verifier_run(&run, request, LOG_STATISTICS))
		return load_request_send(request);
	program = *vec_add(&object->programs) = xcalloc(1, sizeof(*program));
	program->program = original;
	program->type = bpf_program__type(original);
	program->counters = -1;
	linked_code_read(&program->code, bpf_program__name(original), request,
			 bpf_object__btf(file->object));
	fd = blocks_check(&program->code, &why);
	if (!fd) {
		registers = registers_analyse(&program->code);
		blocks_find(&program->blocks, &program->code, registers);
		find_calls(program, &object->callees, file, request, registers);
		fd = load_copy(program, request, &run, &why);
	}
	if (fd >= 0)
		return fd;
	program->refusal = xasprintf("%s", why.message);
	return take_fd(&run.fd);
}

struct program_loader counted_object_loader(struct counted_object *object)
{
	return (struct program_loader){ .load = load, .context = object };
}

static int mark_targets(struct counted_object *object, const struct object_file *file,
			const char *name, struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	cleanup(cursor_close) struct cursor cursor = {};
	int ret = map_adopt(&map, object_file_map_fd(file, name, err), err) ?:
			  cursor_open(&cursor, &map, err);

	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0)
		for (uint32_t i = 0; i < cursor.batch.count; i++)
			vec_each(program, &object->programs)
				(*program)->in_prog_array |=
					!memcmp(cursor_value(&cursor, i), &(*program)->id,
						sizeof(uint32_t));
	if (!ret && !cursor.total)
		log_warning(
			"the program array %s of %s is empty, so tail calls through it do nothing, and their targets are not counted",
			name, file->path);
	return ret;
}

int counted_object_find_targets(struct counted_object *object, const struct object_file *file,
				struct error *err)
{
	struct bpf_prog_info info;
	struct bpf_map *map;
	int ret = 0;

	vec_each(program, &object->programs) {
		ret = prog_read_info(bpf_program__fd((*program)->program), &info);
		if (ret)
			return fail_bpf(err, ret, "cannot read %s", (*program)->code.name);
		(*program)->id = info.id;
	}
	bpf_object__for_each_map(map, file->object)
		if (!ret && bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY)
			ret = mark_targets(object, file, bpf_map__name(map), err);
	return ret;
}

int counted_object_read(struct counted_object *object, struct error *err)
{
	vec_each(each, &object->programs) {
		struct counted_program *program = *each;
		int ret;

		if (program->refusal)
			continue;
		memcpy(program->before.at, program->now.at, program->now.len * sizeof(uint64_t));
		ret = bpf_map_lookup_elem(program->counters, &(uint32_t){ 0 }, program->now.at);
		if (ret)
			return fail_bpf(err, ret, "cannot read the counters of %s",
					program->code.name);
	}
	return 0;
}

static uint64_t counter_of(const struct counted_program *program, size_t counter, bool since_load)
{
	return program->refusal ?
		       0 :
		       program->now.at[counter] - (since_load ? 0 : program->before.at[counter]);
}

uint64_t counted_runs(const struct counted_program *program, bool since_load)
{
	return counter_of(program, RUN_COUNTER, since_load);
}

/* A tail call is the last instruction of its block. */
uint64_t counted_tail_calls(const struct counted_program *program)
{
	uint64_t tried = 0;

	for (size_t i = 0; i < program->blocks.len; i++)
		if (insn_calls_helper(&program->code.insns.at[program->blocks.at[i].end - 1],
				      BPF_FUNC_tail_call))
			tried += counter_of(program, FIRST_BLOCK_COUNTER + i, false);
	return tried - counter_of(program, FAILED_TAIL_CALL_COUNTER, false);
}

uint64_t *counted_insns(const struct counted_program *program, bool since_load)
{
	const struct linked_code *code = &program->code;
	uint64_t *each = xcalloc(code->insns.len, sizeof(*each));

	for (size_t i = 0; i < program->blocks.len; i++) {
		const struct block *block = &program->blocks.at[i];

		for (size_t at = block->first; at < block->end;
		     at += insn_slots(&code->insns.at[at]))
			each[at] = counter_of(program, FIRST_BLOCK_COUNTER + i, since_load);
	}
	return each;
}

void counted_object_close(struct counted_object *object)
{
	vec_each(each, &object->programs) {
		struct counted_program *program = *each;

		vec_each(call, &program->calls) {
			free(call->helper);
			free(call->map);
		}
		vec_done(&program->calls);
		vec_done(&program->blocks);
		vec_done(&program->now);
		vec_done(&program->before);
		linked_code_done(&program->code);
		closep(&program->counters);
		free(program->refusal);
		free(program);
	}
	vec_done(&object->programs);
	callees_done(&object->callees);
}
