# prog dump and btf, beside bpftool, objdump and clang.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects hot maps
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# bats test_tags=arm64-6_12
@test "dump xlated prints what bpftool prints" {
	diff <(bpftool prog dump xlated pinned "$PINS/two_funcs" linum) <(bpfgauge prog dump xlated pinned "$PINS/two_funcs" linum)
}

@test "so do its other forms, for one program and for several" {
	bpftool prog loadall "$OBJECTS/hot.bpf.o" "$PINS/again"
	for form in "" opcodes linum; do
		agrees prog dump xlated name two_funcs $form
		agrees p d x pinned "$PINS/two_funcs" $form
	done
	gauge prog dump xlated pinned "$PINS/two_lines"
	[[ $output == *'an escape: \x1b[2J'* ]]
	bpftool prog dump xlated pinned "$PINS/two_funcs" file theirs
	gauge prog dump xlated pinned "$PINS/two_funcs" file ours
	cmp theirs ours
}

@test "instruction text agrees for every program of libbpf-tools and xdp-tools that loads" {
	mapfile -t files < <(dpkg -L libbpf-tools libxdp1 | grep -E 'bin/.|\.o$')
	load_corpus 'bpftool prog dump xlated name c >theirs; bpfgauge prog dump xlated name c >ours' "${files[@]}"
	diff theirs ours | head -n 40
	cmp theirs ours
	(($(grep -c '  tag ' ours) > 150))
}

@test "the flow graph has bpftool's blocks and edges" {
	bpfgauge prog load "$OBJECTS/senders.bpf.o" "$PINS/branching"
	diff <(bpftool prog dump xlated pinned "$PINS/branching" opcodes) <(bpfgauge prog dump xlated pinned "$PINS/branching" opcodes)
	for tool in bpftool bpfgauge; do
		$tool prog dump xlated pinned "$PINS/branching" visual | sed 's/ call .*//' | sort -u >$tool.dot
	done
	diff bpftool.dot bpfgauge.dot
}

@test "dump jited has objdump's instructions, with source lines and the helpers' names" {
	bpfgauge prog load "$OBJECTS/senders.bpf.o" "$PINS/sender"
	gauge prog dump jited pinned "$PINS/sender" file code
	[[ $(stat -c %s code) == $(bpftool -j prog show pinned "$PINS/sender" | jq .bytes_jited) ]]
	[[ $(uname -m) == x86_64 ]] && machine=i386:x86-64 || machine=aarch64
	gauge -j prog dump jited pinned "$PINS/sender" opcodes
	diff <(objdump -wD -b binary -m "$machine" code | awk -F'[:\t ]+' '/^ +[0-9a-f]+:/ { print "0x" $2 }') <(jq -r '.[].insns[].pc' <<<"$output")
	holds '.[0] | (.name | endswith("_send_all")) and (.proto | startswith("int send_all("))'
	holds '.[0].insns | any(.src // "" | contains("bpf_ringbuf_output")) and all(.opcodes != [])'
	[[ $machine == aarch64 ]] || holds 'any(.[0].insns[]; .callee == "bpf_ringbuf_output")'
}

# bats test_tags=arm64-6_12
@test "dump jited shows each function under its name" {
	gauge prog dump jited pinned "$PINS/two_funcs" linum
	[[ $output == *$'_lighter:\n; '*'line_num:'* && $output == *"_heavier>"* ]]
}

# In JSON, bpftool extends the sign of an unsigned enum's large values.
mend_enums() {
	sed -E 's/"val":(184467440[0-9]{11}|[2-4][0-9]{9})\}/"val":large}/g'
}

@test "btf dump prints what bpftool prints, from each source" {
	id=$(bpftool -j prog show pinned "$PINS/two_funcs" | jq .btf_id)
	map=$(find "$MAPS" -type f ! -name '*_bss' | sort | tail -n 1)
	for source in "file $OBJECTS/maps.bpf.o" "id $id" "prog pinned $PINS/two_funcs" "map pinned $map"{,\ key,\ value,\ all}; do
		read -ra words <<<"$source"
		diff <(bpftool btf dump "${words[@]}") <(bpfgauge btf dump "${words[@]}")
		diff <(bpftool -j btf dump "${words[@]}" | mend_enums) <(bpfgauge -j btf dump "${words[@]}" | mend_enums)
		diff <(bpftool btf dump "${words[@]}" format c) <(bpfgauge btf dump "${words[@]}" format c)
	done
	cmp <(bpftool btf dump file /sys/kernel/btf/vmlinux) <(bpfgauge btf dump file /sys/kernel/btf/vmlinux)
	cmp <(bpftool -j btf dump id 1 | mend_enums) <(bpfgauge -j btf dump id 1 | mend_enums)
}

@test "our vmlinux.h compiles a CO-RE program, which runs" {
	bpfgauge btf dump file /sys/kernel/btf/vmlinux format c >vmlinux.h
	cat >exec.c <<-'EOF'
		#include "vmlinux.h"
		#include <bpf/bpf_core_read.h>
		#include <bpf/bpf_helpers.h>
		SEC("raw_tp/sched_process_exec") int on_exec(u64 *args)
		{ bpf_printk("tgid %d", BPF_CORE_READ((struct task_struct *)args[0], tgid)); return 0; }
		char LICENSE[] SEC("license") = "GPL";
	EOF
	gauge record -e exec.c sh -c 'echo $$ >pid'
	[[ $output == *"tgid $(<pid)"* ]]
}

@test "btf show has bpftool's fields" {
	id=$(bpftool -j prog show pinned "$PINS/two_funcs" | jq .btf_id)
	agrees btf show id 1
	gauge -j btf show id "$id"
	diff <(bpftool -j btf show id "$id" | jq '.prog_ids |= sort') <(jq . <<<"$output")
}

# bats test_tags=x86-6_12
@test "a module's BTF goes on from the kernel's" {
	source=$(find /sys/kernel/btf -name veth -o -name vmlinux | sort | head -n 1)
	cmp <(bpftool btf dump file "$source") <(bpfgauge btf dump file "$source")
}

@test "a file that is no ELF or BTF, or damaged BTF, is named" {
	echo text >text
	fails 1 "text is neither BTF nor an ELF file with BTF" btf dump file text
	fails 1 "is neither BTF" btf dump file "$OBJECTS/no_btf.bpf.o"
	# A header, one const that qualifies itself, and an empty name.
	printf '\x9f\xeb\x01\0\x18\0\0\0\0\0\0\0\x0c\0\0\0\x0c\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\x0a\x01\0\0\0\0' >loop
	fails 1 "type 1 is made of itself" btf dump file loop format c
	fails 1 "no BTF object has id" btf dump id 4000000000
}
