# A machine with no hardware counters, which may also hide its addresses or take CPUs offline.
# bats file_tags=x86-6_12
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known
}

@test "with no PMU, counters get the true reason, and time stands in" {
	profile_runs known_100 1000 cycles instructions
	holds 'map(.metric) == ["cycles", "instructions", "time"] and row("time").value > 0'
	holds '.[:2] | all(.value == null and (.unavailable | contains("no PMU")))'
	holds 'row("instructions").unavailable | contains("prog count")'
	gauge -j prog profile 10ms pinned "$PINS/empty"
	holds 'map(.metric) == ["time"]'
}

@test "sixteen other metrics are counted at once" {
	metrics=(time cpu-clock task_clock page-faults minor-faults major-faults cs migrations alignment-faults
		emulation-faults cgroup-switches faults context-switches cpu-migrations software/config=0/ sched:sched_switch)
	profile_runs known_1000 2000 "${metrics[@]}"
	holds "map(.metric) == (\"${metrics[*]}\" | split(\" \")) and all(.run_cnt == 2000 and .value != null)"
	holds 'row("cpu-clock").value > row("time").value and row("major-faults").value == 0'
}

@test "where addresses are hidden, hotspots names the setting" {
	echo 2 >/proc/sys/kernel/kptr_restrict
	run bpfgauge prog hotspots 1 all
	echo 0 >/proc/sys/kernel/kptr_restrict
	[[ $status == 1 && $output == *"hides its addresses"*kernel.kptr_restrict* ]]
}

@test "a CPU that goes offline midway marks the figures that it spoils" {
	online=/sys/devices/system/cpu/cpu1/online
	load="taskset -c 1 bpftool prog run pinned $PINS/known_100 data_in $PACKET repeat 1000"
	away="$load; echo 0 >$online; sleep 1; echo 1 >$online; $load"
	gauge -j prog profile pinned "$PINS/known_100" cpu-clock method probe -- sh -c "$away"
	holds '.[0] | .run_cnt == 2000 and .disturbed'
	[[ $stderr == *"a CPU went offline"* ]]
	gauge -j prog profile pinned "$PINS/known_100" method stats -- sh -c "$away"
	holds '.[0] | .run_cnt == 2000 and (.disturbed | not)'
	for command in "prog hotspots all" "record -a -e cpu-clock"; do
		# shellcheck disable=SC2086
		gauge $command -- sh -c "$away"
		[[ $stderr == *"a CPU went offline"* ]]
	done
}
