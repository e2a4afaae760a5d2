# What could hurt the machine or another tool. Those that could crash a kernel run only in guests.
# shellcheck disable=SC2016,SC2154
load helpers

setup() {
	load_objects known
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	rm -rf "$PINS"
}

# bats test_tags=x86-6_12,x86-new,arm64-6_12
@test "no function that can reach bpf_throw gets probes, and the others and the whole program do" {
	load_objects throws
	for name in asserts calls_it; do
		fails 1 "$name can reach bpf_throw()" prog profile 1 pinned "$PINS/throws" time func "$name"
	done
	printf '%0100d' 0 >"$PACKET"
	profile_runs throws 100 time func harmless
	holds '.[0].run_cnt == 100'
	profile_runs throws 100 time by retval
	holds 'map([.retval_name, .run_cnt]) == [["XDP_DROP", 100]]'
	echo 2 >/proc/sys/kernel/kptr_restrict
	run bpfgauge prog profile 1 pinned "$PINS/throws" time func harmless
	echo 0 >/proc/sys/kernel/kptr_restrict
	[[ $status == 1 && $output == *"cannot tell whether harmless can reach bpf_throw()"* ]]
}

# bats test_tags=x86-6_12
@test "a file of keys that would take more memory than the cgroup has is refused, and the map is unchanged" {
	mkdir -p "$MAPS"
	create large hash 4 4096 100000 1
	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/small
	echo 64M >/sys/fs/cgroup/small/memory.max
	seq 30000 >keys
	run -1 sh -c 'echo $$ >/sys/fs/cgroup/small/cgroup.procs; exec bpfgauge map update pinned "$0" keys keys value \"x\"' "$MAPS/large"
	[[ $output == *"left under this cgroup's limit"* && -z $(raw_entries large) ]]
}

# bats test_tags=arm64
@test "another task's pinned counter keeps counting while we fill the PMU" {
	stay_on_one_cpu
	# One perf counts only the shell, and so stays on the PMU whenever that runs.
	perf stat -x, -o counted -I 100 -e instructions:D -- sh -c 'while [ ! -e stop ]; do :; done' 3>&- &
	counter=$!
	eventually test -s counted
	gauge prog profile 0.1 pinned "$PINS/known_100" instructions cycles r08 r008 r0008 r11 inst_retired
	periods=$(wc -l <counted)
	eventually sh -c "[ \$(wc -l <counted) -gt $((periods + 1)) ]"
	touch stop
	wait "$counter"
	tail -n 2 counted | head -n 1 | grep -E '^ *[0-9.]+,[1-9][0-9]*,'
}

# bats test_tags=host
@test "SIGTERM ends a command whose output is full, and the statistics go off" {
	mkfifo full
	for command in "prog top interval 0.01" "export interval 0.01" "prog profile all time interval 0.01" "export interval 0.01 file full"; do
		exec {reader}<>full
		dd if=/dev/zero of=full bs=4k count=1000 oflag=nonblock 2>/dev/null || true
		[[ $command == *file* ]] && to=/dev/null || to=full
		# shellcheck disable=SC2086
		bpfgauge $command >"$to" 3>&- {reader}>&- &
		# Its second thread receives the signals, and the first period ends soon after that starts.
		eventually sh -c "[ \$(ls /proc/$!/task | wc -l) -gt 1 ]"
		sleep 0.5
		kill -TERM $!
		eventually test ! -e "/proc/$!/fd/1"
		exec {reader}>&-
	done
	bpftool prog run pinned "$PINS/empty" data_in "$PACKET"
	[[ $(bpftool -j prog show pinned "$PINS/empty" | jq .run_cnt) == null ]]
}

# bats test_tags=host,plain_build
@test "planning opens a tracepoint once, however many CPUs there are" {
	strace -o trace -e perf_event_open bpfgauge prog profile 10ms pinned "$PINS/empty" sched:sched_switch method stats
	[[ $(grep -c PERF_TYPE_TRACEPOINT trace) == 1 ]]
}

# bats test_tags=host,plain_build
@test "top loads no XDP program to calibrate with, until an XDP program runs" {
	strace -o trace -e bpf bpfgauge prog top interval 10ms count 2
	run ! grep 'BPF_PROG_LOAD.*BPF_PROG_TYPE_XDP' trace
	keep_running known_100
	strace -o trace -e bpf bpfgauge prog top interval 0.1 count 3
	grep 'BPF_PROG_LOAD.*BPF_PROG_TYPE_XDP' trace
}
