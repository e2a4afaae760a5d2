# Iterators, struct_ops, probes and rarer hooks, which a host may refuse or lack, beside bpftool.
# bats file_tags=x86-6_1,x86-new
# shellcheck disable=SC2154
load helpers

@test "a pinned iterator runs when it is read" {
	mkdir -p "$MAPS"
	create numbers array 4 4 1
	bpftool map update pinned "$MAPS/numbers" key 0 0 0 0 value 42 0 0 0
	gauge iter pin "$OBJECTS/iterator.bpf.o" "$PINS/values" map pinned "$MAPS/numbers"
	[[ $(<"$PINS/values") == 42 ]]
	agrees link show pinned "$PINS/values"
	fails 1 "is no iterator" iter pin "$OBJECTS/known.bpf.o" "$PINS/other"
}

@test "a tracing link is shown with its target" {
	gauge prog load "$OBJECTS/fentry.bpf.o" "$PINS/tracing" autoattach
	words=(link show pinned "$PINS/tracing")
	json_agrees "${words[@]}"
	# bpftool 7.1 does not print the target.
	diff <(bpftool "${words[@]}") <(bpfgauge "${words[@]}" | grep -vE $'^\t(target_obj_id|pids) ')
	[[ $GUEST != x86-new ]] || prints_like_new_bpftool "${words[@]}"
	gauge -H link show pinned "$PINS/tracing"
	[[ $output == *" trace_fentry "[a-z]* ]]
}

@test "record attaches a kprobe and a uprobe, and perf show has them" {
	gauge record -e "$OBJECTS/probes.bpf.o" sh -c 'bpftool perf; bpftool -j perf; echo; bpfgauge perf; bpfgauge -j perf'
	[[ $output == *"kretprobe  func do_sys_openat2"*"uprobe  filename"* && ${output%%$'\n\n'*} == "${output##*$'\n\n'}" ]]
}

@test "a security hook is attached to a cgroup, and shown with its name" {
	mkdir /sys/fs/cgroup/secured
	gauge prog load "$OBJECTS/lsm_cgroup.bpf.o" "$PINS/on_listen"
	gauge cgroup attach /sys/fs/cgroup/secured lsm_cgroup pinned "$PINS/on_listen"
	agrees cgroup show /sys/fs/cgroup/secured
	gauge cgroup tree
	[[ $output == *" on_listen "*" bpf_lsm_socket_listen"* ]]
	gauge cgroup detach /sys/fs/cgroup/secured lsm_cgroup pinned "$PINS/on_listen"
	[[ -z $(bpftool cgroup show /sys/fs/cgroup/secured) ]]
}

@test "net show has the filters of qdiscs and classes, and their actions" {
	load_objects attachable
	ip link add shaped type veth
	tc -batch - <<-EOF
		qdisc add dev shaped root handle 1: htb
		class add dev shaped parent 1: classid 1:1 htb rate 1mbit
		class add dev shaped parent 1:1 classid 1:2 htb rate 1mbit
		filter add dev shaped parent 1: bpf pinned $PINS/on_tc action bpf pinned $PINS/on_action
		filter add dev shaped parent 1:1 bpf pinned $PINS/on_tc_too
	EOF
	agrees net show dev shaped
	bpfgauge -H prog | grep " on_action .* htb shaped$"
}

@test "a congestion control is registered, shown, dumped and unregistered" {
	gauge struct_ops register "$OBJECTS/congestion.bpf.o"
	[[ $stderr == "Registered tcp_congestion_ops timid id "* ]]
	grep -w timid /proc/sys/net/ipv4/tcp_available_congestion_control
	diff <(bpftool struct_ops) <(bpfgauge struct_ops)
	diff <(bpftool -j struct_ops show name timid) <(bpfgauge -j struct_ops show name timid)
	diff <(bpftool -p struct_ops dump name timid) <(bpfgauge -p struct_ops dump name timid)
	gauge struct_ops unregister name timid
	run -1 grep -w timid /proc/sys/net/ipv4/tcp_available_congestion_control
}

@test "a congestion control's programs are grouped under its name, profiled and sampled" {
	gauge struct_ops register "$OBJECTS/congestion.bpf.o"
	gauge -jH prog show name avoid
	holds '.attached == ["struct_ops timid"]'
	gauge -j prog top by owner count 1 interval 0.1
	[[ $output == *'"owner":"timid"'* ]]
	traffic=(unshare --net sh -ec 'ip link set lo up; ip route replace local 127.0.0.1 dev lo table local congctl timid; workload stream 5000')
	gauge -j prog profile name avoid time -- "${traffic[@]}"
	holds '.[0] | .owner == "timid" and .run_cnt >= 2000 and .run_cnt <= 5010'
	gauge -j prog hotspots name avoid by prog -- "${traffic[@]}"
	holds '.rows[0] | .prog_name == "avoid" and .owner == "timid" and .samples > 0'
	gauge struct_ops unregister name timid
}
