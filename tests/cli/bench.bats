# prog bench. Its statistics are for the unit tests and the benchmarks; here differences are gross.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

RIVALS=$OBJECTS/rivals.bpf.o

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%064d' 0 >packet
}

# bench NAME ARG...: briefly, on that program of the object.
bench() {
	gauge -j prog bench file "$RIVALS" name "$1" "${@:2}" duration 1
}

@test "ten times the work is slower and trips the gate, and a tenth does not" {
	gauge_status 3 -j prog bench file "$RIVALS" name work_300 vs file "$RIVALS" name work_3000 data_in packet gate 5 duration 1
	holds '.verdict == "slower" and .change_percent > 300 and (.results | map(.name)) == ["work_300", "work_3000"]'
	holds '.results[0] | .verified_insns == 302 and .bytes_jited > 900 and .retvals == [{retval: 2, name: "XDP_PASS", count: 1}]'
	bench work_3000 vs file "$RIVALS" name work_300 data_in packet gate 5
	holds '.verdict == "faster"'
	bench work_300 vs file "$RIVALS" name work_3000 data_in packet gate 5000
	[[ $stderr != *"beyond the gate"* && ! -e /sys/fs/bpf/verdicts ]]
}

@test "a loaded program that rewrites its packet never sees its output, and there is a warning" {
	gauge prog loadall "$RIVALS" "$PINS" pinmaps "$MAPS"
	rm /sys/fs/bpf/verdicts
	gauge -j prog bench pinned "$PINS/rewriter" data_in packet duration 0.2
	holds '.results[0].rewritten == 1 and .verdict == null and .change_percent == null'
	[[ $stderr == *"change its live maps"* ]]
	bpftool map dump pinned "$MAPS/rivals_bss" | grep '"stale_runs": 0'
	fails 2 "never a loaded program's" prog bench pinned "$PINS/rewriter" data_in packet restore verdicts x
}

@test "different verdicts and packets are told prominently" {
	gauge prog bench file "$RIVALS" name work_300 vs file "$RIVALS" name rewriter data_in packet duration 0.2
	[[ $stderr == *"DIFFER: in their verdict on 1 packets, and in their output on 1"* && $output == *"DO NOT DO THE SAME" ]]
}

@test "restore fills the object's maps" {
	echo '{"key": 12336, "value": 1}' >verdicts.jsonl
	bench by_protocol data_in packet restore verdicts verdicts.jsonl
	holds '.results[0].retvals[0].name == "XDP_DROP"'
	fails 1 "has no map 'rules'" prog bench file "$RIVALS" name by_protocol data_in packet restore rules verdicts.jsonl
}

@test "tc, raw tracepoint and syscall programs run, each on a fresh context" {
	{ little_endian 0 0 7; head -c 100 /dev/zero; } >skb
	bench classifier data_in packet ctx_in skb
	holds '.results[0].retvals[0].retval == 7'
	little_endian 41 0 >context
	bench raw_tracer ctx_in context
	holds '.results[0].retvals[0].retval == 41'
	bench system_call vs file "$RIVALS" name system_call ctx_in context
	holds '(.results | map(.retvals[0].retval)) == [42, 42]'
}

@test "so do the other types that have a test run" {
	for name in socket_filter cgroup_filter tunnel dissector; do
		bench "$name" data_in packet
		jq '.results[0].retvals[0].retval' <<<"$output" >>retvals
	done
	[[ $(<retvals) == $'50\n1\n2\n2' ]]
	# struct bpf_sk_lookup: no cookie, AF_INET and TCP, no addresses, and the local port.
	little_endian 0 0 2 6 0 0 0 0 0 0 0 0 0 0 0 443 >context
	bench socket_chooser ctx_in context
	holds '.results[0] | .retvals[0].retval == 1 and (.ns_per_run | type) == "number"'
}

@test "a capture of tcpdump -i any runs as Ethernet, in both cooked forms" {
	for type in LINUX_SLL LINUX_SLL2; do
		timeout 30 tcpdump -Z root -i any -y "$type" -c 4 -w any.pcap icmp 3>&- &
		eventually test -e any.pcap
		ping -q -c 2 -i 0.01 127.0.0.1
		wait $!
		bench by_protocol pcap any.pcap
		holds '.results[0].retvals == [{retval: 2048, name: null, count: 4}]'
		rm any.pcap
	done
}

@test "pcapng is read, and packets that the kernel refuses are skipped and counted" {
	{
		little_endian 0x0a0d0d0a 28 0x1a2b3c4d 1 0xffffffff 0xffffffff 28 1 20 1 0 20 6 96 0 0 0 64 64
		cat packet
		little_endian 96
	} >new.pcapng
	bench by_protocol pcap new.pcapng
	holds '.results[0].retvals[0] | .retval == 12336 and .count == 1'
	pcap_of 1 64 5 200000 13 1500 >mixed.pcap
	bench work_300 pcap mixed.pcap
	holds '.packets == 2 and .skipped == 3'
	[[ $stderr == *"2 too short for the kernel, and 1 too long"* ]]
}

@test "bad input names its cause" {
	target=(prog bench file "$RIVALS" name work_300)
	: >nothing.pcap
	fails 1 "is empty" "${target[@]}" pcap nothing.pcap
	pcap_of 1 >empty.pcap
	fails 1 "holds no packets" "${target[@]}" pcap empty.pcap
	pcap_of 1 64 64 | head -c 150 >cut.pcap
	fails 1 "cut short or damaged after 1 packets" "${target[@]}" pcap cut.pcap
	little_endian 0x0a0d0d0a 28 0x1a2b3c4d 1 0xffffffff 0xffffffff 28 1 20 1 0 20 1 20 101 0 20 >two.pcapng
	fails 1 "differ in link type or snapshot length" "${target[@]}" pcap two.pcapng
	pcap_of 105 64 >radio.pcap
	fails 1 "link type 802.11" "${target[@]}" pcap radio.pcap
	fails 1 "1 too short" "${target[@]}" data_in nothing.pcap
	fails 2 "runs on packets" "${target[@]}"
	fails 2 "'gate' needs" "${target[@]}" data_in packet gate 5
	fails 1 "cannot test-run tracer, a tracepoint program" prog bench file "$RIVALS" name tracer data_in packet
	fails 1 "several programs: by_protocol, work_300" prog bench file "$RIVALS" data_in packet
}

@test "a saved result is a baseline" {
	bench work_300 data_in packet save old.json
	[[ $(jq -c '[.version, .kernel, .ns_per_run > 0]' old.json) == "[1,\"$(uname -r)\",true]" ]]
	gauge_status 3 -j prog bench file "$RIVALS" name work_3000 data_in packet baseline old.json gate 5 duration 1
	holds '.verdict == "slower"'
	[[ $stderr == *"of another program, work_300"* && $stderr != *differs* ]]
	echo '{"key": 1, "value": 1}' >verdicts.jsonl
	bench work_300 data_in packet baseline old.json restore verdicts verdicts.jsonl
	[[ $stderr == *"input differs"*"with verdicts restored"* ]]
}

@test "a baseline notices a change at the end of a long description of its input" {
	long=$(printf 'v%.0s' {1..120})
	compile constants.o <<-EOF
		const volatile int $long, last;
		SEC("xdp") int filter(struct xdp_md *ctx) { return $long + last; }
	EOF
	target=(prog bench file constants.o data_in packet duration 0.3 var "$long=1")
	gauge "${target[@]}" var last=0 save old.json
	gauge "${target[@]}" var last=1 baseline old.json
	[[ $stderr == *"input differs"*"last=0"*"last=1"* ]]
	# The first release stored only this much.
	jq '.input |= .[:127]' old.json >cut.json
	gauge "${target[@]}" var last=0 baseline cut.json
	[[ $stderr != *"input differs"* ]]
}

@test "a baseline of version 1 opens, as editors save it too, with a warning for another machine" {
	sample=$BATS_TEST_DIRNAME/samples/baseline-v1.json
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$sample"; } >windows.json
	bench work_300 data_in packet baseline windows.json
	holds ".baseline_ns_per_run | near($(jq .ns_per_run "$sample"); 0.01)"
	[[ $stderr == *"kernel differs: it was 6.1.0"*"cpu differs"* && $stderr != *"input differs"* ]]
	target=(prog bench file "$RIVALS" name work_300 data_in packet baseline bad.json)
	head -c 100 "$sample" >bad.json
	fails 1 "its JSON is damaged" "${target[@]}"
	jq '.version = 2' "$sample" >bad.json
	fails 1 "its format version is 2" "${target[@]}"
	jq '.ns_per_run = "fast"' "$sample" >bad.json
	fails 1 "'ns_per_run' is missing, or no number" "${target[@]}"
}
