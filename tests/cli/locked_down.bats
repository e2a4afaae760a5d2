# A machine with no hardware counters, which may hide its addresses too.
# bats file_tags=x86
# shellcheck disable=SC2154
load helpers

setup_file() {
	load_objects known
}

@test "with no PMU, counters get the true reason, and time stands in" {
	profile_runs known_100 1000 cycles instructions
	holds 'map(.metric) == ["cycles", "instructions", "time"] and row("time").value > 0'
	holds '.[:2] | all(.value == null and (.unavailable | contains("no PMU")))'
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
