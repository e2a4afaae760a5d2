# How prog bench sets up an object: type, var, restore and maps.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

BALANCER=(prog bench file "$OBJECTS/balancer.bpf.o" name balancer data_in "$PACKET" duration 1ms)
VERDICT=(prog bench file "$OBJECTS/verdicts.bpf.o" name xdp_verdict data_in "$PACKET" duration 1ms)

setup_file() {
	load_objects verdicts
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

returns() {
	holds ".results | all(.retvals | map(.retval) == [$1])"
}

@test "type names the type of a section of its own, and var sets a constant" {
	fails 1 "the section 'xdp_balancer' names no program type" "${BALANCER[@]}"
	[[ $stderr == *"type xdp"* ]]
	echo '{"key": 999999, "value": 7}' >backends.jsonl
	gauge -j "${BALANCER[@]}" type xdp restore backends backends.jsonl
	returns 0
	gauge -j "${BALANCER[@]}" type xdp restore backends backends.jsonl var slot=999999
	returns 7
	fails 1 "has no variable 'slots'" "${BALANCER[@]}" type xdp var slots=1
	fails 1 "slot=-1" "${BALANCER[@]}" type xdp var slot=-1
	fails 2 "'slot' is not NAME=WORD" "${BALANCER[@]}" type xdp var slot
}

@test "restore copies a live map, and leaves it as it was" {
	gauge -j "${VERDICT[@]}" restore dropped_by_last_byte pinned "$MAPS/dropped_by_last_byte"
	returns 2
	bpftool map update pinned "$MAPS/dropped_by_last_byte" key 0x30 value 1 0 0 0
	gauge -j "${VERDICT[@]}" restore dropped_by_last_byte id "$(id_of map "$MAPS/dropped_by_last_byte")"
	returns 1
	[[ $(raw_entries dropped_by_last_byte) == "30 01000000" ]]
	fails 1 "cannot restore dropped_by_last_byte" "${VERDICT[@]}" restore dropped_by_last_byte pinned "$MAPS/drops"
	# The word is still a file's name, if there is such a file.
	echo '{"key": 48, "value": 1}' >name
	gauge -j "${VERDICT[@]}" restore dropped_by_last_byte name
	returns 1
}

@test "maps restores a folder by name, with constants and variables, and restore and var come first" {
	mkdir saved
	fails 1 "holds no snapshots" "${VERDICT[@]}" maps saved
	echo '{"key": 48, "value": 1}' >saved/other.jsonl
	fails 1 "has no map for any of these: saved/other.jsonl" "${VERDICT[@]}" maps saved
	# The kernel keeps 15 characters of a name.
	cp saved/other.jsonl saved/dropped_by_last.jsonl
	gauge -j "${VERDICT[@]}" maps saved
	returns 1
	[[ $stderr == *"not used: saved/other.jsonl"* ]]
	rm saved/other.jsonl
	gzip -k saved/dropped_by_last.jsonl
	fails 1 "two snapshots of dropped_by_last" "${VERDICT[@]}" maps saved
	rm saved/*.gz
	echo '{"key": 49, "value": 1}' >instead.jsonl
	gauge -j "${VERDICT[@]}" maps saved restore dropped_by_last_byte instead.jsonl
	returns 2
	for section in rodata:constant_byte data:variable_byte; do
		rm saved/*
		bpfgauge map save pinned "$MAPS/verdicts_${section%:*}" file - | sed '2s/254/48/' >"saved/older.${section%:*}.jsonl"
		gauge -j "${VERDICT[@]}" maps saved
		returns 1
		[[ $stderr == *"no value for these variables"* && $stderr != *"${section#*:}"* ]]
		gauge -j "${VERDICT[@]}" maps saved var "${section#*:}=0"
		returns 2
	done
}

@test "a per-CPU snapshot from a machine with more CPUs is restored" {
	jq -cn '{format: "bpfgauge-map-snapshot", version: 1, type: "percpu_array", cpus: 1000,
		key_type: {kind: "int", size: 4}, value_type: {kind: "int", size: 4}},
		{key: 0, values: [range(1000) | {cpu: ., value: 5}]}, {end: true}' >offsets.jsonl
	gauge -j "${BALANCER[@]}" type xdp restore offsets offsets.jsonl
	returns 5
}

@test "a chain of tail calls runs to its end, and an empty program array gets a warning" {
	gauge -j prog bench file "$OBJECTS/tail_call.bpf.o" name chain_start data_in "$PACKET" duration 1ms
	returns 1
	[[ $stderr != *"program array"* ]]
	gauge prog bench file "$OBJECTS/tail_call.bpf.o" name nests data_in "$PACKET" duration 1ms
	[[ $stderr == *"the program array itself is empty"* ]]
}

@test "slow loading does not use up the rounds, and the rows agree with the difference" {
	seq 0 499999 | sed 's/.*/{"key": &, "value": 2}/' >backends.jsonl
	gauge -j prog bench file "$OBJECTS/balancer.bpf.o" name balancer vs file "$OBJECTS/balancer.bpf.o" name heavier_balancer \
		type xdp data_in "$PACKET" restore backends backends.jsonl duration 0.4
	holds '.rounds >= 10'
	holds '.change_ns as $change | .results[1].ns_per_run - .results[0].ns_per_run | near($change; 0.02)'
	holds '.change_percent as $change | 100 * .change_ns / .results[0].ns_per_run | near($change; 0.1)'
}

@test "strict makes an inconclusive verdict a failure" {
	one_round=(prog bench pinned "$PINS/xdp_verdict" vs pinned "$PINS/xdp_verdict" data_in "$PACKET" duration 1ms)
	gauge -j "${one_round[@]}"
	gauge_status 1 -j "${one_round[@]}" strict
	holds '.verdict == "inconclusive" and .rounds == 1'
	[[ $stderr == *"'strict' makes a failure"* ]]
}
