# tests/vm/run, the demo, and machines that need a guest of their own.
# shellcheck disable=SC2016,SC2154
load helpers

# bats test_tags=boot
@test "a guest passes on stdout, stderr and the status, and has the copied files" {
	echo copied >"$BATS_TEST_TMPDIR/a file"
	run -3 --separate-stderr "$BATS_TEST_DIRNAME/../vm/run" x86-6.1 --copy "$BATS_TEST_TMPDIR/a file" -- \
		'cat "a file"; ls /sys/class/net; echo "it'\''s" >/dev/stderr; sleep 90 & exit 3'
	[[ $output == $'copied\nlo' && $stderr == "it's" ]]
}

# bats test_tags=host,plain_build
@test "the demo profiles the firewall under traffic, and leaves nothing" {
	run -0 "$BATS_TEST_DIRNAME/../../examples/demo" "$OBJECTS/../.."
	[[ $output =~ \ [1-9][0-9]{2,}\ run_cnt.*xdp_firewall\ \(id ]]
	[[ $output =~ passed\ +dropped.0\ +[1-9][0-9]+\ +[1-9] ]]
	eventually sh -c '! bpftool prog show name xdp_firewall'
}

# bats test_tags=boot
@test "histograms take memory by the online CPUs, and are refused past a share of what a cgroup has" {
	output=$(GUEST_CMDLINE=possible_cpus=256 "$BATS_TEST_DIRNAME/../vm/run" x86-6.1 --copy "$OBJECTS/known.bpf.o" -- '
		set -e
		[[ $(</sys/devices/system/cpu/possible) == 0-255 ]]
		bpftool prog loadall known.bpf.o /sys/fs/bpf/a
		bpftool prog loadall known.bpf.o /sys/fs/bpf/b
		bpfgauge -j prog profile all time hist by retval -- sh -c "bpftool -j map show >maps" | jq "map(.method)"
		jq "map(select(.name == \"bpfgauge_hist\").bytes_memlock) | add" maps
		echo +memory >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/small
		echo 40M >/sys/fs/cgroup/small/memory.max
		echo $$ >/sys/fs/cgroup/small/cgroup.procs
		bpfgauge -j prog profile 1 all time cpu-clock hist by retval method probe || true' | jq -s .)
	echo "$output"
	holds '(.[0] | length == 14 and all(. == "probe")) and .[1] < 12e6 and (.[2].error | contains("under this cgroup"))'
}

# bats test_tags=boot
@test "under a clock that ticks once a microsecond, probes read 300 and 2,000 ns as that" {
	output=$(GUEST_CPU_OPTIONS=cntfrq=1000000 "$BATS_TEST_DIRNAME/../vm/run" arm64-6.1 --copy "$OBJECTS/known.bpf.o" -- '
		bpftool prog loadall known.bpf.o /sys/fs/bpf/k
		printf %064d 0 >packet
		for name in known_300 known_2000; do
			taskset -c 1 bpfgauge -j prog profile name $name time hist -- bpftool prog run name $name data_in packet repeat 100000
		done' | jq -s 'map(.[0] | del(.buckets))')
	echo "$output"
	# The emulated loop has no jitter, so it keeps step with the clock, by up to a tenth of a tick.
	holds '(.[0].per_run | near(300; 100)) and (.[1].per_run | near(2000; 100)) and all(.missed < 100 and (.note | contains("steps of 1000 ns")))'
}
