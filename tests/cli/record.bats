# record: source files, settings, hooks, filters, branch records and perf.data.
# bats file_tags=host
# shellcheck disable=SC2016,SC2154
load helpers

EXAMPLES=$BATS_TEST_DIRNAME/../../examples/record
SOURCES=$BATS_TEST_DIRNAME/record

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# write_source FILE CODE
write_source() {
	printf '#include <%s.h>\n' stdlib unistd linux/bpf linux/bpf_perf_event bpf/bpf_helpers >"$1"
	printf '%s\nchar LICENSE[] SEC("license") = "GPL";\n' "$2" >>"$1"
}

# refuses STATUS TEXT ARG...: record fails before its command starts.
refuses() {
	gauge_status "$1" record "${@:3}" touch started
	[[ $stderr == *"$2"* && ! -e started ]]
}

is_loaded() {
	bpftool prog show name "$1" | grep -q .
}

is_gone() {
	! is_loaded "$1"
}

@test "1,000 marked system calls count as 1,000, from a path with spaces, and no file is left" {
	mkdir "a folder" tmp
	cp "$EXAMPLES/count_close.c" "a folder/my count.c"
	TMPDIR=$PWD/tmp gauge record -e "a folder/my count.c/var:only_fd=4242/" workload close 1000
	[[ $output == "sum: 100001000" && -z $stderr && -z $(ls -A tmp) ]]
	gauge -j record -e "$EXAMPLES/count_close.c/var:only_fd=4242/" echo hello
	[[ -z $output && $stderr == $'hello\nsum: 100000000' ]]
}

@test "tracepoints attach where tracefs is not mounted, and the command does not see it mounted" {
	run -0 unshare --mount sh -c 'umount -R /sys/kernel/tracing /sys/kernel/debug
		bpfgauge record -e "$0/var:only_fd=4242/" sh -c "workload close 3; ls /sys/kernel/tracing"
		ls /sys/kernel/tracing' "$EXAMPLES/count_close.c"
	[[ $output == "sum: 100000003" ]]
}

@test "an object's bpf_printk lines and records are shown" {
	gauge -j record -e "$OBJECTS/senders.bpf.o" workload close 2
	output=$(jq -s . <<<"$output")
	holds 'map(.printk // empty) == [range(2) | "closed 4242\u001b[0m"]'
	holds 'map(select(.map == "channel").data) == [[4, 3, 2, 1], [4, 3, 2, 1]]'
	holds 'map(select(.map == "ring").text) == ["hello", "hello"] and length == 6'
	gauge record -e "$OBJECTS/senders.bpf.o" workload close 1
	[[ $output == *': closed 4242\x1b[0m'$'\n'*'ring: 6 bytes: 68 65 6c 6c 6f 00  "hello"' ]]
}

@test "a perf_event program runs on its own copy of the event, beside a filter" {
	write_source faults.c 'SEC("perf_event") int fault(struct bpf_perf_event_data *ctx)
		{ if (ctx->addr >> 24 == 0x200) bpf_printk("marked"); return 0; }'
	gauge record -e faults.c -e page-faults -c 1 --filter 'addr == 0x200000000' workload fault 5
	[[ $(grep -c marked <<<"$output") == 5 && $output == *"page-faults: 1 samples"* ]]
	refuses 2 "fault is a perf_event program" -e faults.c
}

@test "clang's errors are shown as they are, and --clang-opt adds flags" {
	write_source flags.c 'SEC("perfhook:record_end") void end(void *ctx) { write(1, TEXT, sizeof(TEXT) - 1); }'
	refuses 1 "flags.c:6:59: error: use of undeclared identifier 'TEXT'" -e flags.c
	gauge record --clang-opt "-Wall '-DTEXT=\"a b\"'" -e flags.c true
	[[ $output == "a b" ]]
}

@test "the old style gets today's spelling" {
	write_source maps.c 'struct bpf_map_def SEC("maps") channel = { .type = 2 };'
	refuses 1 'counter SEC(".maps");' -e maps.c
	write_source probe.c 'SEC("func=do_sys_open%return flags") int probe(void *ctx) { return 0; }'
	refuses 1 'SEC("kretprobe/do_sys_open")' -e probe.c
}

@test "settings fill slots and variables, and later terms win" {
	gauge record -e "$SOURCES/settings.c/map:one.value=255,map:two.value[all]=11,maps:two.value[0,3...5]=7,$(
		)map:four.value[2]=10.0.0.1,map:eight.value[5]=0xffffffffffffffff,$(
		)"'map:rules.value[1]={"port": 443, "weight": 2},var:limit=5,var:limit=-100,var:total=9,var:label=a,b/' true
	[[ $output == "ff ff ff ff ff ff
7 b b 7 7 7
0 0 100000a 0 0 0
0 0 0 0 0 ffffffffffffffff
0 2bb01 0 0 0 0
-100 9 a,b" ]]
}

@test "an event in a perf event array counts on each CPU" {
	for cpu in 0 $(($(nproc) - 1)); do
		gauge record -e "$EXAMPLES/large_writes.c/var:least=4321,map:watched.value[1]=1,map:counters.event=page-faults/" \
			taskset -c "$cpu" sh -c 'workload fault 2000; dd if=/dev/zero of=/dev/null bs=4321 count=1'
		[[ $output =~ "cpu $cpu pid "[0-9]+": 4321 bytes to descriptor 1, after "([0-9]+) ]]
		((BASH_REMATCH[1] >= 2000))
	done
}

@test "bad settings are refused before the command starts" {
	file=$SOURCES/settings.c
	refuses 1 "has no map 'three'" -e "$file/map:three.value=1/"
	refuses 1 "has no variable 'limi'" -e "$file/var:limi=1/"
	refuses 1 "const volatile" -e "$file/var:folded=1/"
	refuses 1 "the index 6 is out of range" -e "$file/map:one.value[2...6]=1/"
	refuses 1 "256" -e "$file/map:one.value=256/"
	refuses 1 "4294967296" -e "$file/var:limit=4294967296/"
	refuses 1 ".value fills arrays" -e "$file/map:table.value=1/"
	refuses 1 ".event fills perf event arrays" -e "$file/map:one.event=cs/"
	refuses 2 "unknown term" -e "$file/freq=3/"
	refuses 2 "unknown event 'cycels'" -e cycels
	refuses 2 "its own -e" -e cs,faults
	refuses 2 "--filter follows" -e "$file" --filter 'pid == 1'
	refuses 2 "has no flag '-j'" -j
	refuses 1 "cannot open missing.c" -e missing.c
}

# bats test_tags=arm64-6_12
@test "hooks have the host's headers and ABI, and share maps and variables with the programs" {
	printf '%01234d' 0 >file
	chmod 640 file
	PIN=$PINS/kept gauge record -e "$SOURCES/host_code.c" true
	[[ $output == $'0 -17 -22\n1234 100640 1\n10.0.0.1 1 10.0\nstate started 20 7 0' ]]
	bpftool map lookup pinned "$PINS/kept" key 7 0 0 0
}

@test "record_end runs on Ctrl-C, and the command's failure is ours" {
	run -0 setsid -w env --default-signal=INT bpfgauge record -e "$EXAMPLES/count_close.c/var:only_fd=4242/" \
		sh -c 'workload close 4; kill -INT 0; sleep 60'
	[[ $output == "sum: 100000004" ]]
	gauge_status 7 record -e cpu-clock sh -c 'exit 7'
	fails 1 "cannot run no-such-command" record -e cpu-clock no-such-command
}

@test "a hook that crashes, is unknown or calls what is not there is an error, and nothing stays" {
	program='SEC("raw_tp/sys_enter") int crash_witness(void *ctx) { return 0; }'
	write_source crash.c "$program"' SEC("perfhook:record_start") void f(void *ctx) { bpf_ktime_get_ns(); }'
	refuses 1 "the hook record_start of crash.c crashed: Segmentation fault" -e crash.c
	write_source late.c "$program"' SEC("perfhook:record_end") void f(void *ctx) { abort(); }'
	fails 1 "the hook record_end of late.c crashed: Aborted" record -e late.c true
	eventually is_gone crash_witness
	write_source unknown.c 'SEC("perfhook:record_middle") void f(void *ctx) {}'
	refuses 1 "unknown hook 'record_middle'" -e unknown.c
	write_source missing.c 'void absent(void); SEC("perfhook:record_end") void f(void *ctx) { absent(); }'
	refuses 1 "undefined symbol: absent" -e missing.c
}

@test "a filter on page faults keeps exactly the addresses in its range" {
	gauge -j record -e page-faults -c 1 --filter 'addr >= 0x200100000, addr < 0x200300000, cpu == 9999 || uid == 0' \
		workload fault 100
	output=$(jq -s . <<<"$output")
	holds 'map(.addr) == [range(16; 48) | 8589934592 + . * 65536] and all(.symbol == "fault" and .comm == "workload")'
	[[ $stderr =~ "32 samples; the filter kept 32 and dropped "([0-9]+) ]]
	((BASH_REMATCH[1] > 68))
}

@test "each operator and term judges as it says, and its field is sampled unasked" {
	while read -r expected expression; do
		gauge -j record -e page-faults -c1 --filter 'addr >= 0x200000000, addr <= 0x2000f0000' --filter "$expression" \
			workload fault 16
		[[ $(grep -c . <<<"$output") == "$expected" ]]
	done <<-EOF
		8 addr & 0x10000
		15 addr != 0x200000000
		3 addr > 0x2000c0000
		16 ip > 0, id > 0, tid > 1, pid > 1, time > 0, period == 1, txn == 0, weight == 0, gid == 0
		16 pid == 1 || code_pgsz == $(getconf PAGESIZE)
		16 mem_op == na, mem_lvl != l1, mem_snoop == na, mem_lock == na, mem_dtlb == na, mem_remote != remote
		0 mem_op == load || mem_blk == by_data || mem_hops == hops1 || phys_addr > 0 || data_pgsz > 0
	EOF
	[[ $stderr == *"kept 0 "* ]]
}

@test "a filter that accepts everything loses no samples, and a period holds" {
	gauge -j record -e page-faults -c 10 workload fault 5000
	without=$(wc -l <<<"$output")
	gauge -j record -e page-faults -c 10 --filter 'period > 0' workload fault 5000
	output="[$without, $(wc -l <<<"$output")]"
	holds '(.[0] | near(505; 10)) and (.[1] / .[0] | near(1; 0.05))'
}

@test "a malformed filter has a caret under the place" {
	refuses 2 $'  pid == 1, adr > 5\n            ^' -e page-faults --filter 'pid == 1, adr > 5'
}

# bats test_tags=x86-6_1,x86-6_12
@test "a filter works, or says that the kernel is too old" {
	if [[ $(uname -r) == 6.1.* ]]; then
		refuses 1 "too old for --filter" -e page-faults --filter 'pid > 0'
	else
		gauge record -e page-faults -c 1 --filter 'pid == 0' true
		[[ $output == *"kept 0 and dropped "[1-9]* ]]
	fi
	# The program for branch records loads on both.
	refuses 1 "there are no branch records for cpu-clock" -b -e cpu-clock
}

@test "the examples of a filter and of branch records run" {
	run -0 "$EXAMPLES/heap_faults" workload fault 1000
	[[ $output =~ " 1000  fault ".*"the filter kept 10" ]]
	run "$EXAMPLES/branches" 0.1
	[[ $status$output == "1Error: there are no branch records"* || $status$output == 0*"branches in "* ]]
}

@test "samples are summed by symbol, for a command, a process and BPF programs" {
	gauge record -e cpu-clock workload spin 300000
	[[ $(sed -n 2p <<<"$output") =~ ^\ *(9[0-9]|100)\..*\ spin\ .*/workload$ ]]
	workload spin 100000000 3>&- &
	runner=$!
	gauge -j record -g -e cpu-clock:u --pid "$runner" sleep 0.3
	output=$(jq -s . <<<"$output")
	holds "length > 20 and all(.pid == $runner) and (last.callchain[:3] | map(.symbol)) == [\"spin\", \"outer\", \"main\"]"
	stop_what_was_started
	load_objects hot
	keep_running two_lines
	gauge -j record -a -e cpu-clock sleep 0.3
	output=$(jq -s . <<<"$output")
	holds 'any(.symbol == "two_lines" and .object == "[bpf]" and .line > 0)'
}

@test "perf reads our perf.data, with symbols, call chains and a tracepoint's fields" {
	gauge record -g -e cpu-clock -e syscalls:sys_enter_close -o perf.data sh -c 'workload spin 200000; workload close 9'
	[[ $output =~ "cpu-clock: "([0-9]+) && $(stat -c %a perf.data) == 600 ]]
	perf script >samples
	[[ $(grep -c cpu-clock: samples) == "${BASH_REMATCH[1]}" && $(grep -c 'fd: 0x00001092' samples) == 9 ]]
	grep -A1 ' spin+' samples | grep -q ' outer+'
	perf report --stdio --no-children -g none | grep -m1 % | grep -q 'workload .* spin'
	gauge record -a -e cpu-clock:k -o perf.data dd if=/dev/zero of=/dev/null bs=1M count=3000
	perf report --stdio | grep -E 'dd .*kernel.*\[k\] [a-z_]{4}'
}
