# Iterators, struct_ops, kprobes and tracing links, which a host may refuse, beside bpftool.
# bats file_tags=x86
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
	agrees link show pinned "$PINS/tracing"
	gauge -H link show pinned "$PINS/tracing"
	[[ $output == *" trace_fentry "[a-z]* ]]
}

@test "record attaches a kprobe and a uprobe, and perf show has them" {
	gauge record -e "$OBJECTS/probes.bpf.o" sh -c 'bpftool perf; bpftool -j perf; echo; bpfgauge perf; bpfgauge -j perf'
	[[ $output == *"kretprobe  func do_sys_openat2"*"uprobe  filename"* && ${output%%$'\n\n'*} == "${output##*$'\n\n'}" ]]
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
