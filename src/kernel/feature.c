#include "kernel/feature.h"

#include <bpf/libbpf.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>

#include "kernel/prog.h"

#define SET_R0(value) { BPF_ALU64 | BPF_MOV | BPF_K, .imm = (value) }
#define RETURN { BPF_JMP | BPF_EXIT }

static bool loads(uint32_t type, const struct bpf_insn *insns, size_t count, unsigned int device)
{
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .prog_ifindex = device);
	auto_close int fd = bpf_prog_load(type, OWN_PREFIX "trial", "GPL", insns, count, &opts);

	return fd >= 0;
}

bool feature_prog_type(uint32_t type, unsigned int device)
{
	static const struct bpf_insn insns[] = { SET_R0(0), RETURN };

	return device ? loads(type, insns, ARRAY_SIZE(insns), device) :
			libbpf_probe_bpf_prog_type(type, NULL) > 0;
}

bool feature_map_type(uint32_t type, unsigned int device)
{
	LIBBPF_OPTS(bpf_map_create_opts, opts, .map_ifindex = device);
	auto_close int fd = device ? bpf_map_create(type, OWN_PREFIX "trial", 4, 4, 1, &opts) : -1;

	return device ? fd >= 0 : libbpf_probe_bpf_map_type(type, NULL) > 0;
}

/* The call has no arguments, so the verifier may refuse it. What matters is why. */
bool feature_helper(uint32_t prog_type, int helper, unsigned int device)
{
	const struct bpf_insn insns[] = { { .code = BPF_JMP | BPF_CALL, .imm = helper }, RETURN };
	char log[4096] = "";
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .prog_ifindex = device, .log_buf = log,
		    .log_size = sizeof(log), .log_level = 1);
	auto_close int fd = -1;

	if (libbpf_probe_bpf_helper(prog_type, helper, NULL) <= 0)
		return false;
	if (!device)
		return true;
	fd = bpf_prog_load(prog_type, OWN_PREFIX "trial", "GPL", insns, ARRAY_SIZE(insns), &opts);
	return !strstr(log, "not supported by FW") && !strstr(log, "unsupported function id");
}

bool feature_of_isa(enum isa_feature feature, unsigned int device)
{
	static const struct bpf_insn tests[][4] = {
		[LARGE_PROGRAMS] = { SET_R0(0), SET_R0(0), SET_R0(0), RETURN },
		[BOUNDED_LOOPS] = { SET_R0(3),
				    { .code = BPF_ALU64 | BPF_SUB | BPF_K, .imm = 1 },
				    { .code = BPF_JMP | BPF_JNE | BPF_K, .off = -2 },
				    RETURN },
		[ISA_V2] = { SET_R0(0),
			     { .code = BPF_JMP | BPF_JLT | BPF_K, .off = 1 },
			     SET_R0(1),
			     RETURN },
		[ISA_V3] = { SET_R0(0),
			     { .code = BPF_JMP32 | BPF_JLT | BPF_K, .off = 1 },
			     SET_R0(1),
			     RETURN },
		[ISA_V4] = { SET_R0(0), { .code = BPF_JMP32 | BPF_JA }, SET_R0(1), RETURN },
	};
	size_t padding = feature == LARGE_PROGRAMS ? BPF_MAXINSNS : 0;
	auto_free struct bpf_insn *insns = xcalloc(padding + 4, sizeof(*insns));

	for (size_t i = 0; i < padding + 4; i++)
		insns[i] = tests[feature][i < padding ? 0 : i - padding];
	return loads(device ? BPF_PROG_TYPE_XDP : BPF_PROG_TYPE_SOCKET_FILTER, insns, padding + 4,
		     device);
}

int feature_act_unprivileged(bool unprivileged)
{
	static const int capabilities[] = { CAP_SYS_ADMIN, CAP_NET_ADMIN, CAP_BPF, CAP_PERFMON };
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		return -errno;
	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		struct __user_cap_data_struct *set = &sets[CAP_TO_INDEX(capabilities[i])];
		uint32_t bit = CAP_TO_MASK(capabilities[i]);

		set->effective = unprivileged ? set->effective & ~bit :
						set->effective | (set->permitted & bit);
	}
	return syscall(SYS_capset, &header, sets) ? -errno : 0;
}
