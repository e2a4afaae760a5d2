# prog hotspots, and prog profile by samples. Shares are checked loosely: "make bench" has the figures.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

setup_file() {
	load_objects hot tail_call no_btf
}

line_of() {
	grep -n "$1" "$BATS_TEST_DIRNAME/../bpf/hot.bpf.c" | cut -d: -f1
}

# sampled NAME RUNS ARG...: samples a pinned program while bpftool runs it.
sampled() {
	gauge prog hotspots pinned "$PINS/$1" "${@:3}" -- \
		sh -c "bpftool prog run pinned $PINS/$1 data_in $PACKET repeat $2 >/dev/null"
}

@test "by line gives file, line and source, the hottest first" {
	sampled two_lines 1000000 -j
	holds ".samples >= 100 and .lost == 0 and (.rows | map(.percent) | add | near(100; 0.1))
		and (.rows[:2] | map(.line)) == [$(line_of 'three quarters'), $(line_of 'a quarter')]
		and (.rows | all(.func == \"two_lines\" and .prog_id == $(id_of prog "$PINS/two_lines")
			and (.file | endswith(\"tests/bpf/hot.bpf.c\"))))
		and (.rows[0].source | startswith(\"INSTRUCTIONS(1500);\"))"
}

# bats test_tags=arm64
@test "by func, with the PMU's cycles where there is one" {
	[[ $(uname -m) == aarch64 ]] && runs=100000 event=cycles || runs=1000000 event='(cycles|cpu-clock)'
	sampled two_funcs "$runs" -j by func
	holds "(.event | test(\"^$event$\")) and (.rows[:2] | map(.func)) == [\"heavier\", \"lighter\"]"
}

@test "a line's share includes what it calls" {
	sampled calls_often 2000000 -j
	holds "(.rows[] | select(.line == $(line_of 'the only call'))).samples
		>= (.rows | map(select(.func == \"tiny\").samples) | add | select(. > 0))"
}

# bats test_tags=x86-5_10,x86-6_12
@test "by helper shows the map calls" {
	sampled looks_up 200000 -j by helper
	holds '.rows[0].helper | test("map_update_elem")'
}

@test "by prog separates a chain of tail calls" {
	sampled chain_start 1000000 -j by prog
	holds '.rows | map(.prog_name) == ["chain_end", "chain_start"]'
	bpftool map delete pinned "$MAPS/jumps" key 0 0 0 0
	gauge -j prog hotspots pinned "$PINS/chain_start" by prog -- sh -c "
		bpftool map update pinned $MAPS/jumps key 0 0 0 0 value pinned $PINS/chain_end
		bpftool prog run pinned $PINS/chain_start data_in $PACKET repeat 1000000"
	holds '.rows | map(.prog_name) == ["chain_end", "chain_start"]'
}

@test "by insn gives offsets, and a program with no lines falls back to estimated ones" {
	sampled two_lines 1000000 -j by insn
	holds '.rows[0] | .insn == 500 and .last_insn == 1999 and (.insn_estimated | not)'
	sampled no_btf 5000000 -j
	holds '.rows | length > 1 and all(.line == null and .insn_estimated and .insn < 102)'
}

@test "programs that come and go during the run keep their names" {
	gauge -j prog hotspots all by func -- sh -ec "for object in no_btf hot; do
		bpftool prog load $OBJECTS/\$object.bpf.o $PINS/brief
		bpftool prog run pinned $PINS/brief data_in $PACKET repeat 1000000; rm $PINS/brief; sleep 0.2; done"
	holds '.rows | any(.prog_name == "no_btf" and .prog_id > 0) and any(.func == "two_lines")'
}

@test "too few samples give no percentages" {
	gauge -j prog hotspots 50ms pinned "$PINS/two_lines"
	holds '.samples == 0 and .rows == []'
	keep_running two_lines
	gauge -j prog hotspots 1 pinned "$PINS/two_lines" freq 40
	holds '.samples > 0 and (.rows | all(.percent == null)) and (.note | contains("too few"))'
	[[ $stderr == Warning:*"too few samples"* ]]
}

@test "folded stacks, a flame graph and pprof hold the samples, and text stays text" {
	cd "$BATS_TEST_TMPDIR"
	sampled two_funcs 1000000 format folded
	grep -qE "^two_funcs;hot.bpf.c:[0-9]+;heavier;hot.bpf.c:[0-9]+ [0-9]+$" <<<"$output"
	sampled two_lines 1000000 file flame.svg
	[[ $output == *'an escape: \x1b[2J'* ]]
	[[ $(xmllint --xpath 'string(//*[name()="title"][contains(., "a quarter")])' flame.svg) == *'<b>&amp; "quotes"; and an escape: \x1b[2J'*" samples, "* ]]
	sampled two_funcs 1000000 -j by func format pprof file profile
	samples=$(jq '.rows[0].samples' <<<"$output")
	go tool pprof -sample_index=samples -top profile | grep -E "^ *$samples .* heavier$"
}

@test "what cannot work is refused before the command starts" {
	cd "$BATS_TEST_TMPDIR"
	program=(prog hotspots pinned "$PINS/two_lines")
	fails 1 "cannot sample on software/config=99/" "${program[@]}" event software/config=99/ -- touch ran
	fails 1 "above the kernel's limit" "${program[@]}" freq 100000000 -- touch ran
	fails 1 "cannot write no/where.svg" "${program[@]}" file no/where.svg -- touch ran
	fails 2 "needs a 'format'" "${program[@]}" file out.txt -- touch ran
	[[ ! -e ran ]]
}

# bats test_tags=x86-5_10,x86-6_12
@test "auto samples a tail call's target, and gives its share of a CPU" {
	keep_running chain_start
	gauge -j prog profile 1 pinned "$PINS/chain_end" time
	holds '.[0] | .method == "sample" and .estimate and .run_cnt == null and .per_run == null
		and .cpu_percent > 0 and .cpu_percent < 101 and .cpu_percent_error > 0'
}

@test "a program in a program array that is called directly keeps its run count and time" {
	profile_runs chain_end 1000 time
	holds '.[0] | .method == "stats" and .run_cnt == 1000 and .per_run_measured > 0 and (.estimate | not)'
	gauge_status 1 prog profile 10ms pinned "$PINS/chain_end" time method stats strict
}

@test "auto samples counters where probes cannot attach, and time is still counted" {
	profile_runs no_btf 5000000 cpu-clock
	holds 'row("time") | .method == "stats" and (.estimate | not) and .per_run_overhead > 0'
	holds '.[0] | .method == "sample" and .estimate and .run_cnt == 5000000 and .per_run_error > 0
		and (. as $r | .per_run | near($r.value / 5000000; 0.001))'
}

@test "with the object, inlined functions have their own rows and frames" {
	bpftool prog load "$OBJECTS/inlined.bpf.o" "$PINS/inlines"
	sampled inlines 1000000 by func -j
	holds '.rows | map(.func) == ["inlines"]'
	sampled inlines 1000000 by func object "$OBJECTS/inlined.bpf.o" -j
	holds '.rows | map(.func)[:2] == ["inner", "outer"] and (.[0].percent | near(82; 12))'
	sampled inlines 1000000 by func object "$OBJECTS/inlined.bpf.o" format folded
	[[ $output == *$'inlines;inner '*$'\ninlines;outer;inner '* ]]
}

@test "another program's object, or another version's, is refused before sampling" {
	cd "$BATS_TEST_TMPDIR"
	fails 1 "is not the object of any program" prog hotspots pinned "$PINS/two_lines" object "$OBJECTS/inlined.bpf.o"
	sed 's/INSTRUCTIONS(1500); /INSTRUCTIONS(1501); /' "$BATS_TEST_DIRNAME/../bpf/hot.bpf.c" | compile edited.o -I"$BATS_TEST_DIRNAME/../.."
	fails 1 "its two_lines differs at hot.bpf.c:$(line_of 'three quarters')" prog hotspots pinned "$PINS/two_lines" object edited.o
	fails 1 "has no DWARF" prog hotspots pinned "$PINS/two_lines" object "$OBJECTS/no_btf.bpf.o"
}
