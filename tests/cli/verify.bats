# prog verify, against the kernel's own figures, and how every command explains a rejection.
# shellcheck disable=SC2016,SC2154
load helpers

MISTAKES=$OBJECTS/mistakes.bpf.o
ADDS_UP='def adds_up: . as $all | all(.results[]; .name as $name | .verified_insns as $total |
	[$all.rows[] | select(.name == $name).visits] | add | near($total; $total / 20));'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
	rm -rf /sys/fs/bpf/{new,xdp_stats_map,filter_*}
}

# rejects NAME ADVICE: the verifier rejects that program, on the line that has its name.
rejects() {
	gauge_status 1 -j prog verify file "$MISTAKES" name "$1"
	holds ".results | length == 1 and all(.accepted == false and .bytes_jited == null and
		(.error | (.source | endswith(\"$1 */\")) and .line > 0 and .message != \"\" and (.hint | contains(\"$2\"))))"
}

# bats test_tags=host,x86,arm64-6_12
@test "the figures are the kernel's, and the lines' visits add up to them" {
	for object in "$OBJECTS/paths.bpf.o" /usr/lib/*/bpf/xdpfilt_alw_udp.o; do
		gauge -j prog verify file "$object" by line
		holds "$ADDS_UP adds_up and all(.results[]; .accepted and .error == null and
			(.limit_percent * 10000 | round) == .verified_insns)"
		[[ ! -e /sys/fs/bpf/xdp_stats_map ]]
		bpftool -d prog loadall "$object" /sys/fs/bpf/new 2>log
		holds "(.results | map([.verified_insns, .states]) | sort) ==
			([$(sed -n 's/^processed \([0-9]*\) .* total_states \([0-9]*\) .*/[\1,\2]/p' log | paste -sd,)] | sort)"
		name=$(jq -r '.results[0].name' <<<"$output")
		holds ".results[0].bytes_jited | near($(bpftool -j prog show pinned "/sys/fs/bpf/new/$name" | jq .bytes_jited); 16)"
		shown=$(bpfgauge -j prog show pinned "/sys/fs/bpf/new/$name" | jq .verified_insns)
		if kernel_is_before 5.16; then [[ $shown == null ]]; else holds ".results[0].verified_insns == $shown"; fi
		rm -r /sys/fs/bpf/new
	done
}

# bats test_tags=host,x86-5_10,x86-6_12
@test "the stack is that of the deepest chain, also where functions are dead code" {
	gauge -j prog verify file "$MISTAKES" name right
	holds '.results[0].stack_depth == 464'
	gauge -j prog verify file /usr/lib/*/bpf/xdp-dispatcher.o name xdp_dispatcher
	holds '.results[0].stack_depth | type == "number" and . < 32'
}

# bats test_tags=host,x86
@test "a rejection has its line, reason and advice, and does not stop the other programs" {
	rejects unchecked_packet "data_end"
	rejects unchecked_null "may be null"
	rejects unbounded_index "needs a bound"
	gauge_status 1 prog verify file "$MISTAKES"
	[[ $output =~ right\ +accepted && $output == *"mistakes.bpf.c:"*"return *value;"*"Hint: the pointer may be null"* ]]
}

# Some newer verifiers accept these.
# bats test_tags=x86-5_10,x86-6_1,x86-6_12
@test "an endless loop and a deep stack get their advice" {
	rejects endless_loop "bpf_loop()"
	gauge_status 1 -j prog verify file "$MISTAKES" name deep_stack
	holds '.results[0].error | (.message | contains("combined stack size")) and (.hint | contains("per-CPU array"))'
}

# bats test_tags=x86-6_12
@test "a program that hits the limit shows where, in little memory" {
	bpfgauge -j prog verify file "$OBJECTS/over_limit.bpf.o" name over_limit by line >result 3>&- &
	while peak=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status" 2>/dev/null) && [[ -n $peak ]]; do
		echo "$peak" >peak
		sleep 1
	done
	output=$(<result)
	holds "$ADDS_UP"' adds_up and (.results[0] | .verified_insns == 1000001 and (.error.hint | contains("by line")))'
	holds '.rows[0] | .func == "step" and (.source | contains("the work")) and .visits > 990000'
	# The log has more than 50 MB.
	(($(<peak) < 40000))
}

# bats test_tags=host
@test "inlined functions have their own rows and frames" {
	gauge -j prog verify file "$OBJECTS/inlined.bpf.o" name inlines by func
	holds '.rows | map([.func, .visits]) == [["inner", 1400], ["outer", 200], ["inlines", 102]]'
	gauge prog verify file "$OBJECTS/inlined.bpf.o" name inlines format folded
	grep -x "inlines;outer;inner;inlined.bpf.c:$(line_in inlined inner) 700" <<<"$output"
}

# bats test_tags=host
@test "gate and limit exit with 3" {
	small=(file "$OBJECTS/known.bpf.o" name known_100) large=(file "$OBJECTS/known.bpf.o" name known_1000)
	gauge_status 3 -j prog verify "${small[@]}" vs "${large[@]}" gate 800
	holds '(.change_percent | near(100 * 900 / 102; 0.001)) and (.rows | map([.old_visits, .visits]) == [[102, 1002]]) and .note == null'
	gauge prog verify "${small[@]}" vs "${large[@]}" gate 900
	gauge prog verify "${large[@]}" vs "${small[@]}" gate 0 limit 0.1
	gauge_status 3 prog verify "${large[@]}" limit 0.1
	[[ $stderr == *"known_1000 takes 0.1002% of the verifier's limit"* ]]
	gauge prog verify "${large[@]}" limit 0.11%
	gauge -j prog verify file "$MISTAKES" name unchecked_null vs "${small[@]}" limit 80
	holds '.change_percent == null and (.results | map(.accepted)) == [false, true]'
	holds '.note | test("lower bounds in the comparison: unchecked_null in [^,]*$")'
	fails 2 "the limit is a percentage" prog verify "${large[@]}" limit high
}

# bats test_tags=host
@test "a program that libbpf cannot prepare is one result among the others" {
	compile mixed.o <<-EOF
		SEC("fentry/no_such_function") int missing(void *ctx) { return 0; }
		SEC("xdp") int fine(void *ctx) { return XDP_PASS; }
		char licence[] SEC("license") = "GPL";
	EOF
	gauge_status 1 -j prog verify file mixed.o
	holds '(.results | map({(.name): [.accepted, .verified_insns]}) | add) == {missing: [false, null], fine: [true, 2]}'
	holds 'any(.results[].error.message; . != null and contains("no_such_function"))'
}

# bats test_tags=host
@test "prog load and record explain a rejection in the same way" {
	fails 1 "the verifier rejected unchecked_packet of $MISTAKES at mistakes.bpf.c:$(line_in mistakes unchecked_packet): invalid access to packet" \
		prog loadall "$MISTAKES" /sys/fs/bpf/new
	[[ $stderr == *"Hint: check the packet's length"* ]]
	cat >wrong.c <<-EOF
		#include <linux/bpf.h>
		#include <bpf/bpf_helpers.h>
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 1); __type(key, int); __type(value, int); } seen SEC(".maps");
		SEC("tracepoint/syscalls/sys_enter_close") int on_close(void *ctx)
		{
			return *(int *)bpf_map_lookup_elem(&seen, &(int){ 0 });
		}
	EOF
	fails 1 "at wrong.c:6: R0 invalid mem access" record -e wrong.c true
	[[ $stderr == *"Hint: the pointer may be null"* ]]
}
