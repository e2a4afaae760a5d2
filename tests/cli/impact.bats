# prog impact: which program, hook and owner get the time. The benchmarks check how much.
# shellcheck disable=SC2016,SC2154
# bats file_tags=host
load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	for tool in "${tools[@]}"; do
		{ kill "$tool" && wait "$tool"; } || true
	done
	rm -rf "$PINS"
	eventually sh -c '[ "$(bpftool -j link show)" = "[]" ]'
}

# start_tool NAME TRACEPOINT
start_tool() {
	"$1" >/dev/null 3>&- &
	tools+=($!)
	eventually sh -c "bpftool perf show | grep -qw $2"
}

LOOP=(timeout 1 workload getppid 4000000000)

# impact ARG...: of a loop of system calls, in a grandchild.
impact() {
	gauge "$@" -- sh -c '"$@"; true' sh "${LOOP[@]}"
}

@test "with nothing attached there is no BPF time, and nothing stays behind" {
	impact -j prog impact
	holds '.of == "command" and .percent == 0 and .rows == [] and .samples > 100'
	eventually nothing_of_ours_is_loaded
}

@test "execsnoop's tracepoints slow every system call, and the hook's time is counted once" {
	start_tool execsnoop sys_exit_execve
	impact -j prog impact by prog
	holds '(.rows | length == 2 and all(.owner == "execsnoop" and .hook_percent > 1 and .program_percent < 1))
		and (.percent as $all | [.rows[].percent] | add | near($all; 0.01)) and .percent < 70'
	holds '[.rows[].hook] | sort == ["tracepoint sys_enter_execve", "tracepoint sys_exit_execve"]'
	impact prog impact
	[[ $output == *$'\n'"BPF took at least "*"% of this command's CPU time; most of it is execsnoop's system call tracepoints." ]]
}

@test "of two tools, the one that runs on every call comes first, by owner and by hook" {
	start_tool execsnoop sys_exit_execve
	start_tool syscount sys_exit
	impact -j prog impact
	holds '[.rows[].owner] == ["syscount", "execsnoop"] and .rows[0].program_percent > 0 and (.rows[0] | has("prog_id") | not)'
	impact -j prog impact by hook
	holds '.rows[0].hook == "tracepoint sys_exit"'
}

@test "a raw tracepoint and a uprobe are billed to their pins" {
	attach_only on_calls raw_every_call
	impact -j prog impact
	holds ".rows[0] | .owner == \"$PINS/raw_every_call\" and .hook_percent > 1"
	rm "$PINS/raw_every_call"
	attach_only on_calls on_uprobe
	impact -j prog impact
	holds '.rows[0].hook_percent > 30 and (.summary | endswith("uprobes"))'
}

@test "another process's BPF time is the machine's, and not the command's" {
	load_objects tail_call
	keep_running chain_start
	gauge -j prog impact 1 by prog
	holds '.of == "cpu" and .percent > 20 and ([.rows[].prog_name] | sort == ["chain_end", "chain_start"])'
	impact -j prog impact
	holds '.percent == 0'
}

@test "a timer's callback counts" {
	load_objects timer
	bpftool prog run pinned "$PINS"/start* data_in "$PACKET" >/dev/null
	gauge -j prog impact 1 by prog
	holds '.rows[0].program_percent > 1'
}

@test "a program that runs with interrupts off gets its time from the statistics" {
	attach_only on_calls switch_15000
	gauge -j prog impact by prog -- taskset -c 0 perf bench sched pipe -l 100000
	holds '.rows[0] | .prog_name == "switch_15000" and .by_statistics and .program_percent > 10'
}

@test "XDP on a device of another namespace has that device as its owner" {
	bpftool prog load "$OBJECTS/no_btf.bpf.o" /sys/fs/bpf/brief
	unshare --net sh -c 'ip link set lo up xdpgeneric pinned /sys/fs/bpf/brief; rm /sys/fs/bpf/brief; exec workload packets 1000000' 3>&- &
	runner=$!
	eventually test ! -e /sys/fs/bpf/brief
	gauge -j prog impact 1 by prog
	holds ".rows[0] | .prog_name == \"no_btf\" and .hook_percent > 0 and .owner == \"lo in the netns of workload($runner)\"
		and .hook == \"xdp/generic \" + .owner"
}

@test "a short command gets no percentage, and a failing one gives its status" {
	gauge_status 7 -j prog impact -- sh -c 'exit 7'
	holds '.percent == null and .rows == [] and (.summary | contains("too few samples"))'
}

@test "bad input and hidden addresses each get one message" {
	fails 2 "expected one of prog, owner, unit, hook" prog impact by pod
	fails 1 no_such_command prog impact -- no_such_command
	run -1 setpriv --bounding-set -syslog bpfgauge prog impact 0.1
	[[ $output == "Error: the kernel hides its addresses"*CAP_SYSLOG* && ${#lines[@]} == 2 ]]
}
