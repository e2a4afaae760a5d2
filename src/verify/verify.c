#include "verify/verify.h"

#include <math.h>
#include <sys/eventfd.h>

#include "kernel/libbpf_log.h"
#include "kernel/privilege.h"
#include "kernel/prog.h"
#include "object/verifier_run.h"
#include "verify/stack.h"
#include "verify/visits.h"

/* One object while it is verified. */
struct verifying {
	struct verify *verify;
	size_t index;
	struct callees callees;
	bool incomplete; /* a program was left out, or libbpf got a dummy descriptor for it */
	int failure;	 /* of ours, which is described in ERR */
	struct error *err;
};

static void verifying_done(struct verifying *verifying)
{
	callees_done(&verifying->callees);
}

static bool is_pending(const struct verifying *verifying, const struct bpf_program *program)
{
	const char *wanted = verifying->verify->specs[verifying->index].name;

	vec_each(result, &verifying->verify->results[verifying->index])
		if (streq((*result)->code.name, bpf_program__name(program)))
			return false;
	return !wanted || streq(wanted, bpf_program__name(program));
}

static struct verify_result *add_result(const struct verifying *verifying)
{
	struct verify_result *result = xcalloc(1, sizeof(*result));

	result->insns = result->states = result->stack_depth = result->bytes_jited = NAN;
	return *vec_add(&verifying->verify->results[verifying->index]) = result;
}

static struct program_cost *add_cost(const struct verifying *verifying,
				     const struct verify_result *result)
{
	struct program_cost *cost =
		vec_add(&verifying->verify->costs.objects[verifying->index].programs);

	cost->name = result->code.name;
	cost->runs = result->insns > 0;
	cost->is_partial = !result->accepted;
	if (cost->runs)
		*vec_add(&cost->parts) = (struct cost_part){ .code = &result->code,
							     .total = (uint64_t)result->insns };
	return cost;
}

/* The statistics alone do not say where the verifier stopped, so this loads the program again. */
static void explain(struct verify_result *result, const struct object_file *file,
		    const struct bpf_program *program, const struct load_request *request,
		    int cause)
{
	cleanup(verifier_run_done) struct verifier_run run = VERIFIER_RUN_INIT;
	struct rejection rejection;
	struct error why = {};
	bool rejected;

	verifier_run(&run, request, LOG_LAST_PATH);
	rejected = rejection_parse(&rejection, run.log);
	if (fail_refused_program(file->path, program, &result->code, cause, run.log, &why) != cause)
		rejected = false;
	result->line = rejection_line(&rejection, &result->code);
	result->reason = xasprintf("%s", rejected ? rejection.reason : why.message);
	if (rejected ? rejection.advice != NULL : *why.hint)
		result->advice = xasprintf("%s", why.hint);
}

static int describe_accepted(struct verifying *verifying, struct verify_result *result,
			     const struct verifier_run *run, const struct load_request *request)
{
	auto_free uint32_t *depths = xcalloc(result->code.funcs.len, sizeof(*depths));
	struct bpf_prog_info info;
	int ret = prog_read_info(run->fd, &info);

	if (ret)
		return fail_bpf(verifying->err, ret, "cannot read %s", result->code.name);
	result->accepted = true;
	if (info.jited_prog_len)
		result->bytes_jited = info.jited_prog_len;
	if (verifier_run_stack_depths(run, &result->code, depths))
		result->stack_depth =
			stack_of_deepest_chain(&result->code, depths, &verifying->callees, request);
	return 0;
}

static int verify_program(void *context, const struct object_file *file,
			  struct bpf_program *program, const struct load_request *request)
{
	cleanup(verifier_run_done) struct verifier_run run = VERIFIER_RUN_INIT;
	struct verifying *verifying = context;
	struct verify_result *result;
	struct program_cost *cost;
	auto_free uint64_t *visits = NULL;
	int cause = 0;

	if (!verifying->failure && verifying->verify->counts_visits) {
		visits = xcalloc(request->attr.insn_cnt, sizeof(*visits));
		verifying->failure = visits_count(visits, &run, &cause, request, verifying->err);
	}
	if (verifying->failure)
		return verifying->failure;
	if (!visits)
		cause = verifier_run(&run, request, LOG_STATISTICS);
	if (cause == -EMFILE || (cause == -EPERM && !have_privilege()))
		return verifying->failure =
			       fail_bpf(verifying->err, cause, "cannot load %s", file->path);
	result = add_result(verifying);
	linked_code_read(&result->code, bpf_program__name(program), request,
			 bpf_object__btf(file->object));
	if (run.stats.insns) {
		result->insns = (double)run.stats.insns;
		result->states = (double)run.stats.states;
		result->limit = run.stats.limit;
	}
	if (cause)
		explain(result, file, program, request, cause);
	else
		verifying->failure = describe_accepted(verifying, result, &run, request);
	cost = add_cost(verifying, result);
	if (cost->runs)
		cost->parts.at->each = take_ptr(visits);
	if (!cause || verifying->failure)
		return verifying->failure ?: take_fd(&run.fd);
	verifying->incomplete = true;
	cause = eventfd(0, EFD_CLOEXEC);
	return cause < 0 ? -errno : cause;
}

/*
 * libbpf can fail on a program before the kernel sees it, as when the function that it traces does
 * not exist. Its warnings then name the program. Returns true if this added a result for one.
 */
static bool blame_program(struct verifying *verifying, const struct object_file *file)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, file->object) {
		auto_free char *label = xasprintf("prog '%s': ", bpf_program__name(program));
		const char *found = strstr(libbpf_log_warnings(), label);
		struct verify_result *result;

		if (!found || !is_pending(verifying, program))
			continue;
		found += strlen(label);
		result = add_result(verifying);
		result->code.name = xasprintf("%s", bpf_program__name(program));
		result->reason = xasprintf("libbpf cannot prepare it: %.*s",
					   (int)strcspn(found, "\n"), found);
		add_cost(verifying, result);
		verifying->incomplete = true;
		return true;
	}
	return false;
}

static bool any_pending(const struct verifying *verifying, const struct object_file *file)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, file->object)
		if (is_pending(verifying, program))
			return true;
	return false;
}

/* Loads the programs that have no result yet. Returns 1 if some are still left. */
static int load_pending(struct verifying *verifying, struct error *err)
{
	const struct object_spec *spec = &verifying->verify->specs[verifying->index];
	cleanup(object_file_close) struct object_file file = {};
	struct object_setup setup = *verifying->verify->setup;
	struct bpf_program *program = NULL;
	struct error why = {};
	int ret = object_file_open(&file, spec->path, NULL, err);

	setup.loader = (struct program_loader){ .load = verify_program, .context = verifying };
	ret = ret ?: object_set_up(&file, &setup, err);
	if (!ret && (spec->name || !bpf_object__next_program(file.object, NULL)))
		ret = object_choose_program(&file, spec->name, &program, err);
	if (ret)
		return ret;
	bpf_object__for_each_program(program, file.object) {
		bpf_program__set_autoload(program, is_pending(verifying, program));
		verifying->incomplete |= !bpf_program__autoload(program);
	}
	ret = object_load(&file, &setup, NULL, &why);
	if (verifying->failure)
		return verifying->failure;
	/* An incomplete load fails to fill its program arrays, but only after the last program. */
	if (!ret || (verifying->incomplete && !any_pending(verifying, &file)))
		return 0;
	if (blame_program(verifying, &file))
		return any_pending(verifying, &file);
	*err = why;
	return ret;
}

int verify_run(struct verify *verify, struct error *err)
{
	bool all_filled = true; /* only a load of the whole object fills its maps */
	int ret = 0;

	for (size_t i = 0; !ret && i < verify->costs.count; i++) {
		cleanup(verifying_done) struct verifying verifying = { .verify = verify,
								       .index = i,
								       .err = err };

		verify->costs.objects[i].path = verify->specs[i].path;
		while ((ret = load_pending(&verifying, err)) > 0)
			;
		all_filled &= !verifying.incomplete;
	}
	if (ret || !all_filled)
		return ret;
	return objects_check_sources(verify->specs, verify->costs.count, verify->setup, err);
}

double verify_limit_percent(const struct verify_result *result)
{
	return 100 * result->insns / (double)(result->limit ?: USUAL_INSN_LIMIT);
}

void verify_close(struct verify *verify)
{
	costs_done(&verify->costs);
	for (size_t i = 0; i < ARRAY_SIZE(verify->results); i++) {
		vec_each(result, &verify->results[i]) {
			linked_code_done(&(*result)->code);
			free((*result)->reason);
			free((*result)->advice);
			free(*result);
		}
		vec_done(&verify->results[i]);
	}
}
