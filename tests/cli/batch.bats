# batch, feature and gen.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

setup_file() {
	mkdir -p "$MAPS"
	create numbers hash 4 4 10
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "a batch of bpftool's prints what it prints there" {
	cat >commands <<-EOF
		# A comment.
		map update pinned $MAPS/numbers \\
		    key 1 0 0 0 value 2 0 0 0

		map dump pinned "$MAPS/numbers"  # A comment is not continued: \\
		map getnext pinned $MAPS/numbers
	EOF
	agrees batch file commands
	prints_the_same -p batch file commands
}

@test "our own commands run in a batch, from a file as Windows saves it" {
	printf '\xef\xbb\xbf' >commands
	printf '%s\r\n' "map update pinned $MAPS/numbers key 7 \\" " value 9" "map save pinned $MAPS/numbers file 'a #1.jsonl'" \
		"prog top interval 10ms count 2" "map count pinned $MAPS/numbers" >>commands
	gauge -j batch file - <commands
	holds 'map(.output | type) == ["null", "null", "array", "object"] and (.[2].output | length) == 2'
	grep '"0x09"\|9' "a #1.jsonl"
}

@test "an error names its line, and ends the batch" {
	printf '%s\n' "# first" "map update \\" "pinned $MAPS/numbers key 3 value 3" "map frobnicate" \
		"map delete pinned $MAPS/numbers key 3" >commands
	fails 2 "commands line 4: 'bpfgauge map' has no command" batch file commands
	bpftool map lookup pinned "$MAPS/numbers" key 3 0 0 0
	gauge_status 2 -j batch file commands
	holds 'length == 2 and (.[1].output.error | contains("line 4"))'
	echo "version 'open" >commands
	fails 1 "line 1: a ' is never closed" batch file commands
	printf '%s\n' "record -e cpu-clock sh -c 'kill \$PPID; exec sleep 60'" version >commands
	gauge_status 1 batch file commands
	[[ $stderr == *"line 1: a signal ended the batch"* && $output != *libbpf* ]]
	echo "batch file commands" >commands
	fails 1 "batches nest over" batch file commands
}

@test "feature probe has bpftool's answers, as text, JSON and macros" {
	json_agrees feature probe
	# Our libbpf may know more types than bpftool's, and outside the first namespace the JIT's settings are hidden.
	[[ -z $(comm -23 <(bpftool feature probe | grep -v JIT | sort) <(bpfgauge feature | sort)) ]]
	for tool in bpftool bpfgauge; do
		$tool feature probe macros prefix X_ | gcc -E -dM - | sort >$tool.txt
	done
	[[ -z $(comm -23 bpftool.txt bpfgauge.txt) ]]
	for group in prog_types map_types attach_types link_types helpers; do
		[[ $(bpfgauge feature list_builtins $group) == "$(bpftool feature list_builtins $group)"* ]]
	done
	gauge -j feature probe
	# The fourth instruction set came with Linux 6.6.
	holds ".misc.have_v4_isa_extension == ([$(uname -r | cut -d. -f1,2 | tr . ,)] >= [6, 6])"
	gauge -j feature probe unprivileged
	holds '.program_types.have_xdp_prog_type == false'
}

@test "feature profile says what works, and for the rest why not and what to do" {
	gauge -j feature profile
	holds 'all(.available or (.reason != "" and .remedy != "")) and (.[0] | .name == "stats" and .available)'
	perf stat -x, -e instructions true 2>&1 | grep -q '^[0-9]' && counts=true || counts=false
	bpftool prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry" && probes=true || probes=false
	holds "INDEX(.name) | .instructions.available == $counts and .probe.available == $probes"
}

@test "gen is sent to bpftool" {
	fails 2 "stays with bpftool" gen skeleton x.o name x
}
