# Whose a program is, which task causes its runs, the runs that the kernel skips, and the budget.
# shellcheck disable=SC2016,SC2154
load helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	stop_what_was_started
	ip netns delete peer 2>/dev/null || true
	[[ ! -d ${unit:-} ]] || eventually rmdir "$unit"
	rm -rf "$PINS"
}

# Makes a cgroup that looks like a systemd unit, and puts its directory in $unit.
make_unit() {
	local top

	top=$(findmnt -nt cgroup2 -o TARGET | head -n 1)
	unit=$top/bpfgauge-test-$$.service
	mkdir "$unit"
}

# bats test_tags=host
@test "top, profile, hotspots and export name the owner and its unit" {
	load_objects known
	make_unit
	keep_running known_1000
	echo "$runner" >"$unit/cgroup.procs"
	eventually sh -c "ls -l /proc/$runner/fd | grep -q bpf-prog"
	gauge -j prog top interval 0.2 count 1 by owner
	holds ".[0] | .owner == \"bpftool\" and .unit == \"${unit##*/}\" and .programs == 1 and .runs_per_sec > 0"
	gauge -j prog top interval 0.2 count 1 by unit
	holds "map([.unit, .programs]) == [[\"${unit##*/}\", 1], [null, 6]]"
	gauge prog top interval 0.2 count 1
	[[ $output == *" 7 programs, "*"% of a CPU and "*" runs/s in all"*MISSED*" $PINS/empty "* ]]
	gauge prog profile 0.2 all time
	[[ $output == *CPU%*" bpftool "*known_1000$'\n'"7 programs in "*"6 with no runs are left out"* ]]
	gauge -j prog hotspots 0.5 pinned "$PINS/known_1000" by prog
	holds '.seconds as $seconds | .freq as $hz | .rows[0] | .owner == "bpftool" and (.samples as $n | .cpu_percent | near(100 * $n / $hz / $seconds; 1))'
	gauge export pinned "$PINS/known_1000" interval 0.1 count 1
	[[ $output == *"bpf_prog_info{"*'owner="bpftool",unit="'"${unit##*/}"'"} 1'* && $output == *"bpf_prog_verified_insns{"*"} 1002"$'\n'* ]]
	promtool check metrics <<<"$output"
}

# bats test_tags=host
@test "a map and a tail-called program have the owner of the program that uses them" {
	load_objects tail_call
	rm "$PINS/chain_end"
	gauge -j export pinned "$PINS/chain_start" name chain_end interval 0.1 count 1
	holds "map(select(.metric | endswith(\"_info\"))) | length > 2 and all(.owner == \"$PINS/chain_start\")"
}

# bats test_tags=host
@test "an attachment in a named network namespace is found" {
	load_objects known
	make_veth_pair
	nsenter --net=/run/netns/peer bpftool net attach xdpgeneric pinned "$PINS/empty" dev outer
	gauge -jH prog show pinned "$PINS/empty"
	holds '.attached == ["xdp/generic outer in netns peer"]'
}

# bats test_tags=host
@test "without probes, samples tell the tasks and the interrupts apart" {
	load_objects known
	make_unit
	bpftool net attach xdpgeneric pinned "$PINS/known_3000" dev lo
	cp "$(command -v bpftool)" twin
	for by in comm pid cgroup; do
		gauge -j prog profile pinned "$PINS/known_3000" time by "$by" method sample -- sh -c 'echo $$ >"$1/cgroup.procs"; echo $$ >pid
			timeout 0.3 workload packets 1000000; exec ./twin prog run pinned "$0" data_in "$2" repeat 200000' "$PINS/known_3000" "$unit" "$PACKET"
		holds 'length == 2 and all(.estimate and .run_cnt == null and .cpu_percent > 0) and map(.interrupt) as $kinds | $kinds | sort == [false, true]'
		holds ".[] | select(.interrupt | not) | .$by | IN(\"twin\", $(<pid), \"/${unit##*/}\")"
	done
	bpftool net detach xdpgeneric dev lo
}

# bats test_tags=x86-5_10,x86-6_12,x86-new,arm64-6_1
@test "probes count each task's runs exactly, and those in interrupts by themselves" {
	load_objects known
	make_unit
	ip link set lo up
	bpftool net attach xdpgeneric pinned "$PINS/known_100" dev lo
	cp "$(command -v bpftool)" twin
	gauge -j prog profile pinned "$PINS/known_100" time by comm -- sh -c 'ping -qfc 10 127.0.0.1
		bpftool prog run pinned "$0" data_in "$1" repeat 3000; ./twin prog run pinned "$0" data_in "$1" repeat 500' "$PINS/known_100" "$PACKET"
	bpftool net detach xdpgeneric dev lo
	holds 'map([.comm, .interrupt, .run_cnt, .method]) | sort == [[null, true, 20, "probe"], ["bpftool", false, 3000, "probe"], ["twin", false, 500, "probe"]]'
	[[ $GUEST == x86-6.12 ]] || return 0
	for by in pid cgroup; do
		gauge -j prog profile pinned "$PINS/known_100" time hist by "$by" -- sh -c 'echo $$ >"$1/cgroup.procs"; echo $$ >pid
			exec ./twin prog run pinned "$0" data_in "$2" repeat 700' "$PINS/known_100" "$unit" "$PACKET"
		holds "length == 1 and (.[0] | .run_cnt == 700 and .p50 != null and (.$by | IN($(<pid), \"/${unit##*/}\")))"
	done
}

# bats test_tags=x86-6_12
@test "impact finds a kprobe's and a trampoline's time, and profile a kprobe's misses" {
	attach_only in_getppid on_kprobe
	gauge -j prog impact by prog -- sh -c 'timeout 1.5 bash -c "while :; do kill -0 \$\$; read -r _ </proc/self/stat; done"; true'
	holds '.rows[0] | .prog_name == "on_kprobe" and .hook_percent > 0'
	rm "$PINS/on_kprobe"
	attach_only in_getppid on_fentry
	gauge -j prog impact by prog -- sh -c 'timeout 1.5 bash -c "while :; do kill -0 \$\$; read -r _ </proc/self/stat; done"; true'
	holds '.rows[0] | .prog_name == "on_fentry" and .hook_percent > 0'
	bpfgauge prog loadall "$OBJECTS/nested_kprobes.bpf.o" "$PINS/nested" autoattach
	gauge -j prog profile name outer name inner time -- sh -c 'for i in 1 2 3 4 5; do sh -c :; done'
	holds '.[0].run_cnt >= 5 and .[1].kernel_missed == .[0].run_cnt'
}

# bats test_tags=host
@test "runs that the kernel skips show in profile, top and export" {
	bpfgauge prog loadall "$OBJECTS/skipped.bpf.o" "$PINS" autoattach
	sh -c 'while :; do /bin/true; done' 3>&- &
	runner=$!
	gauge -j prog profile 0.3 name on_fault time
	holds ".[0] | .kernel_missed > 0 and .kernel_missed <= $(bpftool -j prog show name on_fault | jq .recursion_misses)
		and (.run_cnt as \$runs | .kernel_missed | near(\$runs; \$runs / 2))"
	gauge -j prog top interval 0.2 count 1
	holds '.[0].kernel_missed > 0'
	gauge -j export interval 0.2 count 1
	holds 'row("bpf_prog_missed_runs_total").value > 0'
}

# bats test_tags=host
@test "a program that runs seldom gets a range, and one that fills a CPU does not" {
	attach_only on_calls on_getppid
	workload calls 20 3>&- &
	runner=$!
	gauge -j prog profile 0.5 name on_getppid time
	holds '.[0] | .per_run_low >= 0 and .per_run_low < .per_run'
	load_objects known
	profile_runs known_3000 200000 time
	holds '.[0] | .per_run_low <= .per_run and .per_run_low > .per_run / 2'
}

# bats test_tags=host
@test "measuring reports its cost, and a budget closes the windows only under load" {
	load_objects known
	gauge -j prog profile 0.5 pinned "$PINS/known_100" time budget 20
	holds '.[0] | .seconds > 0.9 * .elapsed'
	keep_running known_100
	gauge -j prog profile 0.5 pinned "$PINS/known_100" time
	holds '.[0].measuring_cpu_percent > 10'
	[[ $stderr == *"'budget 1'"* ]]
	gauge -j prog profile 1 pinned "$PINS/known_100" time budget 1
	holds '.[0] | .seconds < 0.25 * .elapsed and .run_cnt > 0'
	[[ $stderr != *budget* ]]
	for command in "prog profile all" "prog top" export; do
		# shellcheck disable=SC2086
		fails 2 "contradict" $command duty 5 budget 1
	done
	fails 2 "budget is a percentage" prog top budget 0
}
