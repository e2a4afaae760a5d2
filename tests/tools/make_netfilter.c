/*
 * Pins a netfilter program that accepts everything, and a link that holds it on IPv4's output hook.
 * Debian's libbpf knows neither.
 *
 * usage: make_netfilter PROGRAM LINK
 */
#include <bpf/bpf.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROG_TYPE 32
#define ATTACH_TYPE 45
#define LOCAL_OUT 3

int main(int argc, char **argv)
{
	const struct bpf_insn insns[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 },
					  { .code = BPF_JMP | BPF_EXIT } };
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .expected_attach_type = ATTACH_TYPE);
	int prog = bpf_prog_load(PROG_TYPE, "on_output", "GPL", insns, 2, &opts);
	struct {
		int prog, target, attach_type, flags, family, hook, priority;
	} request = { .prog = prog,
		      .target = 0,
		      .attach_type = ATTACH_TYPE,
		      .flags = 0,
		      .family = AF_INET,
		      .hook = LOCAL_OUT,
		      .priority = 7 };
	int link = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &request, sizeof(request));

	return argc != 3 || link < 0 || bpf_obj_pin(prog, argv[1]) || bpf_obj_pin(link, argv[2]);
}
