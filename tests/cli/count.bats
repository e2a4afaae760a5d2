# prog count, against counts that are worked out by hand, an interpreter, and a PMU.
# shellcheck disable=SC2016,SC2154
load helpers

COUNTED=$OBJECTS/counted.bpf.o
INLINED=$OBJECTS/inlined.bpf.o

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%064d' 0 >packet
}

# version FILE COUNT [TEXT] [FLAG]: a program with COUNT instructions on one line, and TEXT above it.
version() {
	compile "$1" -DWORK="\"$2\"" "${@:4}" <<-EOF
		${3:-}
		SEC("xdp") int filter(struct xdp_md *ctx)
		{
			asm volatile(".rept 98\nr5 = 1\n.endr" ::: "r5"); /* stays */
			asm volatile(".rept " WORK "\nr5 = 2\n.endr" ::: "r5"); /* grows */
			return XDP_PASS;
		}
	EOF
}

# bats test_tags=host,x86,arm64-6_1
@test "loops, branches, calls, an early exit, live registers and long jumps count as by hand" {
	gauge -j prog count file "$COUNTED" data_in packet by prog
	holds '(.results | map({(.name): .insns}) | add) ==
		{loop: 34, branch: 5, calls: 18, leaves_early: 3, all_live: 28, far: 65532}'
	holds '(.results | all(.runs == 1 and .insns_per_run == .insns)) and .rows[0].name == "far"'
	pcap_of 1 64 100 100 100 >mixed.pcap
	gauge -j prog count file "$COUNTED" name branch pcap mixed.pcap
	holds '.results | length == 1 and all(.runs == 4 and .insns == 5 + 3 * 9 and .insns_per_run == 8)'
	# A long packet takes the long jump forwards, twice.
	gauge -j prog count file "$COUNTED" name far pcap mixed.pcap
	holds '.results[0].insns == 65532 + 3 * (3 + 2 * 3 + 1)'
	gauge -j prog count file "$COUNTED" name calls data_in packet by func
	holds '.rows | map([.func, .insns_per_run]) == [["leaf", 9], ["calls", 5], ["twice", 4]]'
	eventually nothing_of_ours_is_loaded
}

# bats test_tags=host,x86-5_10,x86-6_12
@test "a tail call's target is part of the program that was run" {
	gauge -j prog count file "$OBJECTS/tail_call.bpf.o" name chain_start data_in packet by prog
	# Each has its own work. One then sets two arguments and calls, and the other returns.
	holds '.results[0] | .insns == 503 + 1502 and .calls == [{helper: "bpf_tail_call", map: "jumps", count: 1, per_run: 1}]'
	holds '.rows | map([.entry, .name, .insns_per_run]) == [["chain_start", "chain_end", 1502], ["chain_start", "chain_start", 503]]'
}

# bats test_tags=host
@test "a tail call's target is not started directly, and a call to itself is no new run" {
	gauge -j prog count file "$OBJECTS/tail_call.bpf.o" data_in packet by prog
	holds '(.results[] | select(.name == "chain_end") | .runs == 1 and .insns == 1502) and (.rows | all(.entry != "chain_end"))'
	[[ $stderr == *"the program array itself"*"is empty"* ]]
	for times in 2 20; do
		compile "$times.o" -DTIMES="$times" <<-EOF
			int again(void *ctx);
			struct {
				__uint(type, BPF_MAP_TYPE_PROG_ARRAY); __uint(max_entries, 1); __type(key, int); __array(values, int(void *));
			} next SEC(".maps") = { .values = { again } };
			unsigned int depth;
			SEC("tracepoint/syscalls/sys_enter_getppid") int again(void *ctx)
			{
				if (++depth % TIMES)
					bpf_tail_call(ctx, &next, 0);
				return 0;
			}
		EOF
	done
	gauge_status 3 -j prog count file 2.o vs file 20.o gate 1 -- workload getppid 1000
	holds '.change_percent > 500 and (.results | all(.runs | near(1000; 10)) and map(.calls[0].per_run) == [1, 19])'
}

# bats test_tags=host
@test "a gate does not pass a program that was renamed, and passes one that was added" {
	first='SEC("xdp") int first(void *ctx) { return XDP_DROP; }'
	version one.o 100
	version two.o 100 "$first"
	version renamed.o 900 "$first" -Dfilter=renamed
	gauge prog count file one.o vs file two.o data_in packet gate 1
	gauge_status 1 prog count file two.o vs file renamed.o data_in packet gate 1
	[[ $stderr == *"the gate cannot be checked, since filter does not have a figure in both"* ]]
}

# bats test_tags=host,x86-6_1,x86-new
@test "a callback counts each time that the kernel calls it" {
	gauge -j prog count file "$OBJECTS/callbacks.bpf.o" data_in packet by func
	holds '.rows[0] | .func == "each_step" and .insns_per_run == 3 * 102'
	holds '.results[0].calls | map([.helper, .map]) == [["bpf_loop", null]]'
}

# bats test_tags=x86-6_12,x86-new
@test "what follows an exception is not counted, and a kfunc has its name" {
	pcap_of 1 100 >long.pcap
	gauge -j prog count file "$OBJECTS/throws.bpf.o" pcap long.pcap
	holds 'any(.results[0].calls[]; .helper == "bpf_throw" and .count == 1)'
	holds '[.rows[] | select(.source == "return length;")] | all(.insns_per_run == 0)'
	# It saves its argument and calls, and never gets to the addition and the exit.
	holds '[.rows[] | select(.func == "calls_it").insns_per_run] | add <= 2'
}

# bats test_tags=host,x86-5_10,x86-new
@test "generated programs agree with an interpreter, instruction by instruction" {
	programs=200
	[[ -z ${GUEST:-} ]] || programs=26
	run -0 count_generated "$OBJECTS/no_btf.bpf.o" 1 "$programs"
	[[ $output =~ ([0-9]+)\ agree,\ and\ ([0-9]+) ]]
	((10 * BASH_REMATCH[1] >= 9 * programs && BASH_REMATCH[2] > programs))
}

# bats test_tags=host,x86-6_12
@test "other people's programs load with counters, and do what they did" {
	for tool in bindsnoop biolatency biosnoop execsnoop filetop mountsnoop opensnoop runqlat sigsnoop syscount tcpconnect tcplife; do
		extract_object "$tool"
	done
	count_corpus /usr/lib/*/bpf/x*.o ./*.o | tee verdicts
	run -1 grep ^differs verdicts
	(($(grep -c ^same verdicts) >= 11 && $(grep -c ^loads verdicts) >= 30))
	((20 * $(grep -c ^refused verdicts) <= $(wc -l <verdicts)))
}

# bats test_tags=arm64-6_12
@test "a difference in count is what the PMU counts" {
	stay_on_one_cpu
	load_objects known
	profile_runs known_100 50000 instructions
	small=$(jq '.[0].per_run' <<<"$output")
	profile_runs known_1000 50000 instructions
	large=$(jq '.[0].per_run' <<<"$output")
	gauge -j prog count file "$OBJECTS/known.bpf.o" name known_100 vs file "$OBJECTS/known.bpf.o" name known_1000 data_in packet
	holds ".results | .[1].insns_per_run - .[0].insns_per_run | . == 900 and near($large - $small; 12)"
}

# bats test_tags=x86-5_10,x86-6_12
@test "a program that cannot be counted has no figure, and neither has one that calls it" {
	gauge_status 1 -j prog count file "$OBJECTS/no_room.bpf.o" data_in packet
	[[ $stderr == *"cannot count "*no_room*"the verifier accepts it"*"16 more bytes of stack"* ]]
	holds '.results[] | select(.name == "no_room").unavailable | test("^the verifier accepts it.*16 more bytes of stack")'
	holds '(.results | map({(.name): .insns}) | add) == {no_room: null, reaches_it: null, stays_away: 2}'
	holds '(.rows | all(.entry == "stays_away")) and any(.results[].unavailable; . != null and contains("may tail-call no_room"))'
	fails 1 "cannot count" prog count file "$OBJECTS/no_room.bpf.o" data_in packet format lcov
}

# bats test_tags=host
@test "inlined functions have their own rows and frames" {
	gauge -j prog count file "$INLINED" name inlines data_in packet by func
	holds '.rows | map([.func, .insns_per_run]) == [["inner", 1400], ["outer", 200], ["inlines", 102]]'
	gauge -j prog count file "$INLINED" name inlines data_in packet
	holds ".rows[0] | .line == $(line_in inlined inner) and (.file | endswith(\"/inlined.bpf.c\")) and (.source | startswith(\"INSTRUCTIONS(700)\"))"
	gauge prog count file "$INLINED" name inlines data_in packet by func format folded
	[[ $output == $'inlines 102\ninlines;inner 700\ninlines;outer 200\ninlines;outer;inner 700' ]]
	gauge prog count file "$COUNTED" name calls data_in packet format svg
	xmllint --noout - <<<"$output"
	[[ $output == *"9 instructions, 50.0%"* ]]
	bpfgauge prog count file "$INLINED" name inlines data_in packet format pprof >counts.pb.gz
	go tool pprof -top counts.pb.gz | grep -E '^ *1400 .* inner$'
}

# bats test_tags=host
@test "lines that never ran are listed, and genhtml reads the coverage" {
	pcap_of 1 64 64 64 >short.pcap
	never=$(line_in inlined "only for long packets")
	gauge prog count file "$INLINED" name locks pcap short.pcap
	[[ $output == *"never ran: inlined.bpf.c:$never"$'\n'* && $output == *"bpf_spin_lock"* && $output == *"not a nanosecond"* ]]
	gauge -j prog count file "$INLINED" name locks pcap short.pcap
	holds '.results[0] | .lines_run == .lines - 1 and any(.calls[]; . == {helper: "bpf_map_lookup_elem", map: "totals", count: 3, per_run: 1})'
	bpfgauge prog count file "$INLINED" pcap short.pcap format lcov >coverage.info
	grep -x "DA:$never,0" coverage.info
	grep -x "DA:$(line_in inlined "under the lock"),3" coverage.info
	grep -x "DA:$(line_in inlined inner),6" coverage.info
	genhtml -q -o html coverage.info
	grep -rq "only for long packets" html
}

# bats test_tags=host
@test "under a command, the count is exact on two CPUs at once, after CO-RE" {
	gauge -j prog count file "$INLINED" name relocated -- sh -c 'workload getppid 300000 & workload getppid 300000; wait'
	holds ".results[0].runs as \$runs | (\$runs | near(600000; 100)) and
		(.rows[0] | .line == $(line_in inlined "in the workload") and (.insns_per_run * \$runs / 30 | near(600000; 0.1)))"
	[[ $(bpftool -j link show) == "[]" ]]
	fails 1 "false failed with status 1" prog count file "$INLINED" name relocated -- false
}

# bats test_tags=host
@test "SIGKILL under a command leaves nothing loaded, and a full disk is an error" {
	bpfgauge prog count file "$INLINED" name relocated -- sh -c 'echo $$ >started; exec sleep 60' 3>&- &
	eventually test -s started
	[[ $(bpftool map show) == *bpfgauge_counts* ]]
	kill -KILL $!
	kill "$(<started)" || true
	eventually nothing_of_ours_is_loaded
	[[ $(bpftool -j link show) == "[]" ]]
	run -1 sh -c 'bpfgauge prog count file "$0" data_in packet format lcov >/dev/full' "$INLINED"
	[[ $output == *"No space left"* ]]
}

# bats test_tags=x86-6_12
@test "kprobe, fentry, LSM and cgroup programs are counted under a command" {
	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	gauge -j prog count file "$OBJECTS/kernel_hooks.bpf.o" by prog -- bash -c 'for _ in {1..20}; do kill -0 $$; done'
	holds '.results | length == 4 and all(.runs >= 20 and .runs < 25 and .insns_per_run == 102)'
	ip link set lo up
	gauge -j prog count file "$OBJECTS/agent.bpf.o" by prog -- ping -q -c 5 -i 0.01 127.0.0.1
	holds 'any(.results[]; .runs >= 5)'
}

# bats test_tags=host
@test "vs finds the line that grew, whatever moved, and the gate has no noise" {
	version old.o 100
	version moved.o 100 $'\n\n/* Two more lines. */'
	version at_gate.o 102
	version new.o 103 $'\n'
	gauge -j prog count file old.o vs file moved.o data_in packet gate 0
	holds '.change_percent == 0 and (.rows | all(.insns_per_run == .old_insns_per_run))'
	gauge prog count file old.o vs file at_gate.o data_in packet gate 1
	gauge_status 3 -j prog count file old.o vs file new.o data_in packet gate 1
	holds '.change_percent == 1.5 and (.results | map([.file, .insns])) == [["old.o", 200], ["new.o", 203]]'
	holds '.rows[0] | .line == 6 and .old_insns_per_run == 100 and .insns_per_run == 103'
	holds '.rows[1:] | all(.insns_per_run == .old_insns_per_run)'
	gauge prog count file new.o vs file old.o data_in packet gate 1
	[[ $output == *"-3.00  103.00   100.00"*"grows"* && $output != *stays* ]]
	gauge_status 1 prog count file old.o vs file "$COUNTED" data_in packet gate 1
	[[ $stderr == *"the gate cannot be checked"* ]]
}

# bats test_tags=host
@test "an object without -g is counted by offset, with a hint" {
	version plain.o 1 "" -g0
	gauge -j prog count file plain.o data_in packet
	[[ $stderr == *"compile it with clang -g"* ]]
	holds '.results[0].insns == 101 and .results[0].lines == null and (.rows | map(.insn) == [range(101)] and all(.line == null))'
	gauge_status 1 prog count file plain.o data_in packet format lcov
	[[ -z $output && $stderr == *"Error: plain.o has no source lines"* ]]
}

# bats test_tags=host
@test "without -g, a call shows its true target, and a map no false id" {
	compile calls.o -g0 <<-EOF
		int seen;
		static __attribute__((noinline)) int note(int length) { return seen += length; }
		SEC("xdp") int filter(struct xdp_md *ctx) { return note(ctx->ingress_ifindex) & 1; }
	EOF
	gauge -j prog count file calls.o data_in packet
	holds '(.rows | map(select(.func != "filter").insn) | min) as $callee |
		[.rows[] | .insn as $at | .source | capture("call pc[+](?<distance>[0-9]+)") | $at + 1 + (.distance | tonumber)] == [$callee]'
	holds '[.rows[].source | select(test("map")) | sub("r[0-9]"; "r")] == ["(18) r = map[0]+0"]'
}

# bats test_tags=host
@test "wrong input gets a message" {
	fails 2 "runs on packets" prog count file "$COUNTED"
	fails 2 "expected 'file PATH'" prog count id 1 data_in packet
	fails 2 "needs something to compare with" prog count file "$COUNTED" data_in packet gate 1
	fails 2 "cannot go with 'vs'" prog count file "$COUNTED" vs file "$COUNTED" data_in packet format lcov
	fails 1 "cannot test-run" prog count file "$INLINED" name relocated data_in packet
	fails 1 "has no map 'nothing'" prog count file "$INLINED" data_in packet restore nothing packet
	fails 1 "the verifier rejected rejected" prog count file "$OBJECTS/rejected.bpf.o" data_in packet
	printf 12345 >tiny
	fails 1 "refuses every packet" prog count file "$COUNTED" data_in tiny
}
