# link, perf, net, cgroup, prog attach, iter and struct_ops, beside bpftool, ip and tc.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects attachable
}

setup() {
	ip link add near type veth peer name far
	mkdir "$BATS_TEST_TMPDIR/cgroups"
	mount -t cgroup2 none "$BATS_TEST_TMPDIR/cgroups"
	CGROUP=$BATS_TEST_TMPDIR/cgroups/bpfgauge-test-$$
	mkdir -p "$CGROUP/inner"
}

teardown() {
	stop_what_was_started
	ip link delete near
	rmdir "$CGROUP/inner" "$CGROUP"
	umount "$BATS_TEST_TMPDIR/cgroups"
	rm -rf "$PINS/links"
}

@test "net attach and detach for XDP, as ip sees them" {
	gauge net attach xdp pinned "$PINS/on_xdp" dev near
	gauge net attach xdpgeneric pinned "$PINS/on_xdp" dev far
	[[ $(ip -j link show near | jq '.[0].xdp.prog.id') == $(id_of prog "$PINS/on_xdp") ]]
	fails 1 "overwrite" net attach xdp pinned "$PINS/on_xdp_too" dev near
	gauge net attach xdp pinned "$PINS/on_xdp_too" dev near overwrite
	tc qdisc add dev near clsact
	tc filter add dev near egress bpf pinned "$PINS/on_tc" da
	agrees net show
	agrees net list dev far
	gauge net detach xdp dev near
	[[ $(ip -j link show near | jq '.[0].xdp') == null ]]
	gauge net detach xdp dev far
	[[ $stderr == *"is still on far, in generic mode"* ]]
}

@test "net attach and detach for tc, as tc sees them" {
	gauge net attach tc_ingress pinned "$PINS/on_tc" dev near
	[[ $(tc filter show dev near ingress) == *"direct-action"*" id $(id_of prog "$PINS/on_tc") "* ]]
	fails 1 "overwrite" net attach tc_ingress pinned "$PINS/on_tc_too" dev near
	agrees net
	gauge net detach tc_ingress dev near
	[[ -z $(tc filter show dev near ingress) ]]
	fails 1 "has put nothing" net detach tc_ingress dev near
	tc qdisc add dev far ingress
	fails 1 "has no egress side" net attach tc_egress pinned "$PINS/on_tc" dev far
	[[ -z $(tc filter show dev far ingress) ]]
}

@test "net show lists a device that stays, once, while others come and go" {
	gauge net attach xdp pinned "$PINS/on_xdp" dev near
	gauge net attach tc_ingress pinned "$PINS/on_tc" dev near
	expected=$(bpftool net)
	until [[ -e $BATS_TEST_TMPDIR/enough ]]; do
		{ printf 'link add passing%d group 7 type veth\n' {1..40} && echo link delete group 7; } | ip -batch -
	done 3>&- &
	for _ in {1..100}; do
		bpfgauge net 2>&1 | cmp - <(echo "$expected"$'\n') >>"$BATS_TEST_TMPDIR/wrong" 2>&1 || true
	done
	touch "$BATS_TEST_TMPDIR/enough"
	wait $!
	[[ -z $(<"$BATS_TEST_TMPDIR/wrong") ]]
}

# bats test_tags=x86-6_1
@test "tcx programs run in order, or the kernel is too old" {
	if [[ $(uname -r) == 6.1.* ]]; then
		fails 1 "this kernel has no tcx" net attach tcx_egress pinned "$PINS/on_tc" dev near
		return
	fi
	gauge net attach tcx_egress pinned "$PINS/on_tc" dev near
	gauge net attach tcx_egress pinned "$PINS/on_tc_too" dev near
	gauge -j net show dev near
	holds ".[0].tc | map([.kind, .name]) == [[\"tcx/egress\", \"on_tc\"], [\"tcx/egress\", \"on_tc_too\"]]
		and .[0].prog_id == $(id_of prog "$PINS/on_tc")"
	ip address add 192.0.2.1/24 dev near
	ip link set far up
	ip link set near up
	gauge -j prog profile pinned "$PINS/on_tc" time -- sh -c 'ping -c 1 -W 0.1 192.0.2.2 || true'
	holds '.[0].run_cnt > 0'
	gauge net detach tcx_egress dev near
	gauge net show
	[[ $output == *"tcx/egress on_tc prog_id"* && $output != *on_tc_too* ]]
	gauge net attach tcx_egress pinned "$PINS/on_tc_too" dev near prepend
	gauge -j net show dev near
	holds '.[0].tc | map(.name) == ["on_tc_too", "on_tc"]'
	fails 2 "'prepend' is only for tcx" net attach xdp pinned "$PINS/on_xdp" dev near prepend
}

@test "cgroup attach, show, tree and detach" {
	gauge cgroup attach "$CGROUP" ingress pinned "$PINS/on_ingress" multi
	gauge cgroup attach "$CGROUP" cgroup_inet_ingress pinned "$PINS/on_ingress_too" multi
	gauge cgroup attach "$CGROUP/inner" connect4 pinned "$PINS/on_connecting_a_socket"
	for effective in "" effective; do
		agrees cgroup show "$CGROUP/inner" $effective
		agrees cgroup tree "$CGROUP" $effective
	done
	fails 1 "every program needs 'multi'" cgroup attach "$CGROUP" ingress pinned "$PINS/on_ingress"
	gauge cgroup detach "$CGROUP" ingress pinned "$PINS/on_ingress"
	[[ $(bpftool -j cgroup show "$CGROUP" | jq -c 'map(.name)') == '["on_ingress_too"]' ]]
}

@test "detaching a program that is not there spares the one that is" {
	gauge cgroup attach "$CGROUP" ingress pinned "$PINS/on_ingress"
	fails 1 "is not attached" cgroup detach "$CGROUP" ingress pinned "$PINS/on_ingress_too"
	bpftool cgroup show "$CGROUP" | grep on_ingress
}

@test "prog attach and detach" {
	gauge prog attach pinned "$PINS/on_message" msg_verdict pinned "$MAPS/sockets"
	bpfgauge -H prog show pinned "$PINS/on_message" | grep "sk_msg_verdict sockets"
	bpftool prog detach pinned "$PINS/on_message" sk_msg_verdict pinned "$MAPS/sockets"
	bpftool prog attach pinned "$PINS/on_stream" stream_verdict pinned "$MAPS/sockets"
	gauge prog detach pinned "$PINS/on_stream" sk_skb_stream_verdict pinned "$MAPS/sockets"
	fails 1 "is not attached" prog detach pinned "$PINS/on_stream" sk_skb_stream_verdict pinned "$MAPS/sockets"
	gauge prog attach pinned "$PINS/on_flow" flow_dissector
	diff <(bpftool net) <(bpfgauge net)
	gauge -j net
	holds ".[0].flow_dissector == [{id: $(id_of prog "$PINS/on_flow")}]"
	gauge prog detach pinned "$PINS/on_flow" flow_dissector
}

@test "a missing place, or a program that does not suit it, is named, and nothing is attached" {
	fails 1 "no device is named 'absent'" net attach xdp pinned "$PINS/on_xdp" dev absent
	fails 1 "on_tc is of type sched_cls, and xdp takes programs of type xdp" net attach xdp pinned "$PINS/on_tc" dev near
	fails 1 "tc_egress takes" net attach tc_egress pinned "$PINS/on_xdp" dev near
	[[ $(tc qdisc show dev near) != *clsact* ]]
	fails 1 "cannot open the cgroup" cgroup show "$CGROUP/absent"
	fails 1 "/tmp is no cgroup" cgroup attach /tmp ingress pinned "$PINS/on_ingress"
	fails 1 "another attach type" cgroup attach "$CGROUP" bind6 pinned "$PINS/on_connecting_a_socket"
	fails 2 "unknown attach type 'sideways'" cgroup attach "$CGROUP" sideways pinned "$PINS/on_ingress"
	fails 2 "needs the MAP" prog attach pinned "$PINS/on_message" msg_verdict
	[[ -z $(bpftool cgroup show "$CGROUP") ]]
}

@test "links are shown, pinned and detached, and the JSON has a number for a type that libbpf cannot name" {
	bpfgauge prog loadall "$OBJECTS/attachable.bpf.o" "$PINS/links" autoattach
	agrees -f link show pinned "$PINS/links/on_exec"
	json_agrees link
	[[ $(uname -r) == 6.1.* ]] || bpfgauge -H prog | grep " on_exit .* tracepoint sched_process_exit$"
	gauge link pin pinned "$PINS/links/on_exit" "$PINS/links/again"
	[[ $(id_of link "$PINS/links/again") == $(id_of link "$PINS/links/on_exit") ]]
	fails 1 "cannot detach a link of this type" link detach pinned "$PINS/links/on_exec"
	make_link "$PINS/on_xdp" near 37 "$PINS/links/xdp"
	bpfgauge -H link | grep " xdp/driver near$"
	gauge link detach pinned "$PINS/links/xdp"
	[[ $(ip -j link show near | jq '.[0].xdp') == null ]]
	bpfgauge -jH prog show pinned "$PINS/on_xdp" | jq -e '.attached == []'
	[[ $(uname -r) != 6.1.* ]] || return 0
	make_link "$PINS/on_tc" near 46 "$PINS/links/tcx"
	gauge -j link show pinned "$PINS/links/tcx"
	holds '.type == "tcx" or (.type == 11 and .type_name == "tcx")'
	[[ $(bpfgauge version) != *"libbpf v1.1"* ]] || json_agrees link show pinned "$PINS/links/tcx"
	holds ".attach_type == \"tcx_ingress\" and .ifindex == $(ip -j link show near | jq '.[0].ifindex')"
	gauge -j net show
	holds ".[0].tc[0].link_id == $(id_of link "$PINS/links/tcx")"
}

@test "a netfilter program has its hook for a place, and can be timed" {
	[[ $(uname -r) != 6.1.* ]] || skip "it came with Linux 6.4"
	make_netfilter "$PINS/on_output" "$PINS/hooked"
	bpfgauge -H prog show pinned "$PINS/on_output" | grep " netfilter ip output$"
	bpfgauge link show pinned "$PINS/hooked" | grep $'^\tip output prio 7'
	printf '%012d\x08\x00E%049d' 0 0 >"$BATS_TEST_TMPDIR/frame"
	gauge -j prog bench pinned "$PINS/on_output" data_in "$BATS_TEST_TMPDIR/frame" duration 0.1
	holds '.results[0].retvals[0].retval == 1'
	rm "$PINS/hooked"
}

@test "perf show, the owners, and where each program is attached" {
	bpfgauge record -e "$OBJECTS/senders.bpf.o" 3>&- &
	runner=$!
	eventually sh -c 'bpftool perf | grep -q sys_enter_close'
	agrees perf show
	for object in "prog show name send_all" "map show name ring" "link show" "btf show"; do
		# shellcheck disable=SC2086
		gauge -j $object
		holds "[.] | flatten | any(.pids == [{pid: $runner, comm: \"bpfgauge\"}])"
	done
	gauge -p prog show name send_all
	[[ $output == *$',\n    "pids": [{\n            "pid": '"$runner"$',\n            "comm": "bpfgauge"\n        }\n    ]\n}' ]]
	gauge prog show name send_all
	[[ $output == *$'\n\tpids '"bpfgauge($runner)" ]]
	gauge net attach xdp pinned "$PINS/on_xdp" dev near
	gauge cgroup attach "$CGROUP" ingress pinned "$PINS/on_ingress"
	gauge -H prog
	[[ $output == id\ *type\ *name\ *owners\ *attached$'\n'* ]]
	grep -E " send_all .* bpfgauge\($runner\) +tracepoint sys_enter_close$" <<<"$output"
	grep -E " on_xdp .* xdp/driver near$" <<<"$output"
	grep -E " on_ingress .* cgroup_inet_ingress .*/bpfgauge-test-$$$" <<<"$output"
	bpfgauge -H map | grep -E " ringbuf +ring .* 65536 .*bpfgauge\($runner\)$"
	bpfgauge -H link | grep -E " bpfgauge\($runner\) +raw_tracepoint bpf_trace_printk$"
}

@test "listings succeed while objects come and go" {
	while bpfgauge prog loadall "$OBJECTS/attachable.bpf.o" "$PINS/links" autoattach 2>/dev/null; do
		rm -r "$PINS/links"
		[[ ! -e $BATS_TEST_TMPDIR/enough ]] || break
	done 3>&- &
	for _ in {1..25}; do
		for object in prog map link btf perf; do
			bpfgauge -jHf "$object" | jq -e 'type == "array" and all(has("error") | not)'
		done
	done
	touch "$BATS_TEST_TMPDIR/enough"
	wait $!
}

@test "tracelog prints what bpf_printk writes" {
	bpfgauge -j prog tracelog >"$BATS_TEST_TMPDIR/log" 3>&- &
	profiler=$!
	bpfgauge record -e "$OBJECTS/senders.bpf.o" workload close 1
	eventually grep -q "closed 4242" "$BATS_TEST_TMPDIR/log"
	kill "$profiler"
	wait "$profiler"
	profiler=
	jq -e 'any(contains("bpf_trace_printk: closed 4242\u001b"))' "$BATS_TEST_TMPDIR/log"
}

@test "kernel_btf gives the types for CO-RE, and a section that needs a newer libbpf says so" {
	cd "$BATS_TEST_TMPDIR"
	compile kernel.o <<<'struct task_struct { char before[400]; int pid; } task;'
	compile asks.o <<-'END'
		struct task_struct { int pid; } __attribute__((preserve_access_index));
		SEC("xdp") int asks(void *ctx) { return __builtin_preserve_field_info(((struct task_struct *)0)->pid, 0); }
	END
	gauge prog load asks.o "$PINS/asks" kernel_btf kernel.o
	head -c 64 /dev/zero >frame
	bpftool prog run pinned "$PINS/asks" data_in frame | grep 'Return value: 400,'
	fails 1 "kernel.c is neither BTF nor" prog load asks.o "$PINS/again" kernel_btf kernel.c
	compile newer.o <<<'SEC("fentry.multi/ksys_*") int newer(void *ctx) { return 0; }'
	[[ $(bpfgauge version) != *"libbpf v1."[1-7]$'\n'* ]] ||
		fails 1 "the section 'fentry.multi/ksys_*' needs libbpf 1.8" prog load newer.o "$PINS/newer"
}
