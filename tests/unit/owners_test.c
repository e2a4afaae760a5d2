/* Units from cgroup paths, and dividing a hook's time among programs. */
#include "tests/unit/unit.h"

#include "attach/unit.h"
#include "impact/shares.h"
#include "kernel/prog.h"

#define ID "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static void a_cgroup_path_names_its_unit(void **state)
{
	static const char *const cases[][2] = {
		{ "/system.slice/nginx.service", "nginx.service" },
		{ "/system.slice/nginx.service/worker", "nginx.service" },
		{ "/user.slice/user-0.slice/user@0.service/app.slice/tmux.scope", "tmux.scope" },
		{ "/system.slice/docker-" ID ".scope", "container/0123456789ab" },
		{ "/docker/" ID "/system.slice/cron.service", "container/0123456789ab" },
		{ "/machine.slice/libpod-" ID ".scope/container", "container/0123456789ab" },
		{ "/lxc.payload.web/init.scope", "container/web" },
		{ "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod0f1e2d3c_4b5a_6978_8796_a5b4c3d2e1f0.slice/cri-containerd-" ID
		  ".scope",
		  "pod/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0" },
		{ "/kubepods/besteffort/pod0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0/" ID,
		  "pod/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0" },
		{ "/system.slice/podman.service", "podman.service" },
		{ "/system.slice", NULL },
		{ "/", NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_free char *unit = unit_of_cgroup(cases[i][0]);

		assert_string_equal(unit ?: "none", cases[i][1] ?: "none");
	}
}

static void a_shared_hook_is_divided_and_counted_once(void **state)
{
	struct attachment all[] = {
		{ .prog_id = 1, .text = "tracepoint sys_enter_execve" },
		{ .prog_id = 2, .text = "tracepoint sys_exit_execve" },
		{ .prog_id = 3, .text = "tracepoint sys_exit" },
		{ .prog_id = 4, .text = "tracepoint sched_wakeup" },
	};
	struct attachments attachments = { .all = { .at = all, .len = ARRAY_SIZE(all) } };
	struct ownership owners[] = {
		{ .owner = "a" }, { .owner = "a" }, { .owner = "b" }, { .owner = "c" }
	};
	struct prog_share each[4];
	struct prog_shares shares = { .at = each, .len = ARRAY_SIZE(each) };

	for (uint32_t i = 0; i < 4; i++)
		each[i] = (struct prog_share){ .id = i + 1,
					       .type = BPF_PROG_TYPE_TRACEPOINT,
					       .whose = &owners[i],
					       .attachments = &attachments,
					       .runs_per_sec = 10.0 * (i + 1) };
	/* Two owners cause the slow path, so each gets half, however many programs it has. */
	shares_add_hook(&shares, HOOK_SYSCALL_PATH, NULL, false, 100);
	assert_true(each[0].time[HOOK_SYSCALL_PATH] == 25 && each[1].time[HOOK_SYSCALL_PATH] == 25);
	assert_true(each[2].time[HOOK_SYSCALL_PATH] == 50 && each[3].time[HOOK_SYSCALL_PATH] == 0);

	shares_add_hook(&shares, HOOK_TRACEPOINT, "sched_wakeup_template", false, 5);
	assert_true(each[2].time[HOOK_TRACEPOINT] == 0 && each[3].time[HOOK_TRACEPOINT] == 5);

	/* Another tool's tracepoint is not BPF's, unless the sample was in code that runs programs.
	 */
	shares_add_hook(&shares, HOOK_TRACEPOINT, "kmalloc", false, 70);
	assert_true(each[2].time[HOOK_TRACEPOINT] == 0);
	shares_add_hook(&shares, HOOK_TRACEPOINT, "some_class", true, 70);
	assert_near(each[2].time[HOOK_TRACEPOINT], 30, 1e-9);
	assert_near(each[3].time[HOOK_TRACEPOINT], 45, 1e-9);
}

static bool takes(const char *function, const char *leaf, size_t depth)
{
	static const struct hook_function ordinary = { .reach = REACH_SELF };

	return hook_function_takes(hook_function_named(function),
				   hook_function_named(leaf) ?: &ordinary, depth);
}

/* A kernel that is built with little inlining has such call chains. */
static void the_slow_path_gets_its_accessors_and_not_the_system_call(void **state)
{
	assert_true(takes("do_syscall_64", "audit_context", 1));
	assert_true(takes("do_syscall_64", "syscall_get_return_value", 1));
	assert_true(takes("audit_syscall_exit", "audit_syscall_exit", 0));
	assert_true(takes("trace_syscall_enter", "srso_alias_return_thunk", 1));
	assert_false(takes("audit_context", "audit_context", 0));
	assert_false(takes("do_syscall_64", "do_syscall_64", 0));
	assert_false(takes("do_syscall_64", "__x64_sys_getppid", 1));

	/* A system call that asks for the audit context itself would do so without BPF too. */
	assert_false(takes("do_syscall_64", "audit_context", 3));
}

RUN_TESTS(TEST(a_cgroup_path_names_its_unit), TEST(a_shared_hook_is_divided_and_counted_once),
	  TEST(the_slow_path_gets_its_accessors_and_not_the_system_call))
