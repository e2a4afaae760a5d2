# prog capture, checked against what ping sent and what tcpdump reads.
# shellcheck disable=SC2016,SC2154
load helpers

VERDICTS=$OBJECTS/verdicts.bpf.o
XDP=(pinned "$PINS/xdp_verdict")
TC=(pinned "$PINS/tc_verdict")

# With no IPv6 and no ARP, the only packets are the test's own.
setup_file() {
	load_objects verdicts
	make_veth_pair
	echo 1 >/proc/sys/net/ipv6/conf/inner/disable_ipv6
	ip netns exec peer sh -c 'echo 1 >/proc/sys/net/ipv6/conf/outer/disable_ipv6'
	ip link set inner address 02:00:00:00:00:01 mtu 3000
	ip -n peer link set outer address 02:00:00:00:00:02 mtu 3000
	ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:02 dev inner
	ip -n peer neighbour add 192.0.2.1 lladdr 02:00:00:00:00:01 dev outer
	bpftool net attach xdp "${XDP[@]}" dev inner
	bpftool map update pinned "$MAPS/dropped_by_last_byte" key 0xdd value 1 0 0 0
}

teardown_file() {
	ip link delete inner
	ip netns delete peer
	rm -r "$PINS"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	# send COUNT:BYTE:SIZE...: pings whose data is that byte. 0xdd is dropped, and 0x73 is slow.
	cat >send <<-'END'
		#!/bin/bash
		for each; do
			IFS=: read -r count byte size <<<"$each"
			${FROM-ip netns exec peer} ping -q -c "$count" -i 0.01 -W 0.1 -p "$byte" -s "$size" "${TO:-192.0.2.1}" >/dev/null
		done
		exit 0
	END
	chmod +x send
}

dump() {
	tcpdump -Z root -n -r "$@" 2>/dev/null
}

comments() {
	grep -aoE '(XDP|TC_ACT)_[A-Z]+, [0-9]+ ns' "$1"
}

# bats test_tags=x86,arm64-6_12
@test "dropped and passed packets are captured exactly, and replay to the same verdicts" {
	ip netns exec peer timeout 60 tcpdump -Z root -i outer -Q out -c 14 -w "$PWD/sent.pcap" 2>listening 3>&- &
	eventually grep -q listening listening
	mkdir -m 700 saved
	install -m 644 /dev/null saved/dropped_by_last_byte.jsonl
	gauge -j prog capture "${XDP[@]}" file got.pcapng maps saved -- ./send 5:aa:100 4:dd:100 2:aa:2500 3:dd:2500
	wait $!
	holds '[.seen, .packets, .lost, .truncated] == [14, 14, 0, 0] and .prog_name == "xdp_verdict"'
	holds '.retvals == [{retval: 2, name: "XDP_PASS", count: 7}, {retval: 1, name: "XDP_DROP", count: 7}]'
	diff <(dump sent.pcap -txx) <(dump got.pcapng -txx)
	[[ $(comments got.pcapng | cut -d, -f1 | uniq -c | xargs) == "5 XDP_PASS 4 XDP_DROP 2 XDP_PASS 3 XDP_DROP" ]]
	first() { dump "$1" -tt -c 1 | cut -d' ' -f1; }
	jq -en "$(first sent.pcap) - $(first got.pcapng) | fabs < 0.5"
	[[ $(stat -c %a got.pcapng saved saved/dropped_by_last_byte.jsonl | xargs) == "600 700 600" && $stderr == *"drops"*"is not saved"* ]]

	gauge -j prog bench file "$VERDICTS" name xdp_verdict pcap got.pcapng maps saved duration 1ms
	holds '.results[0].retvals | map([.name, .count]) == [["XDP_PASS", 7], ["XDP_DROP", 7]]'
	eventually nothing_of_ours_is_loaded
}

# bats test_tags=x86-6_12,x86-5_10
@test "a tc program's packets are whole, also where the kernel holds them in pieces" {
	tc qdisc add dev lo clsact
	tc filter add dev lo ingress bpf direct-action object-pinned "$PINS/tc_verdict"
	FROM='' TO=127.0.0.1 gauge -j prog capture "${TC[@]}" file got.pcapng -- ./send 1:aa:100 2:dd:40000 1:dd:65400
	tc qdisc delete dev lo clsact
	holds '[.packets, .lost, .truncated] == [5, 0, 1] and (.retvals | map([.name, .count])) == [["TC_ACT_OK", 2], ["TC_ACT_SHOT", 3]]'
	[[ $(dump got.pcapng 'len == 40042 and ether[40041] == 0xdd' | wc -l) == 2 ]]
	[[ $(dump got.pcapng -vv 'len < 50000') != *"wrong icmp cksum"* && $stderr == *"longer than 65000 bytes"* ]]
}

# bats test_tags=x86-6_12
@test "retval, slower and count choose the packets" {
	gauge -j prog capture "${XDP[@]}" file got.pcapng retval drop -- ./send 3:aa:2500 2:dd:2500 3:aa:100 1:dd:100
	holds '[.seen, .packets, .lost] == [9, 3, 0]'
	[[ $(dump got.pcapng 'ether[99] == 0xdd' | wc -l) == 3 ]]
	gauge -j prog capture "${XDP[@]}" file got.pcapng slower 1500us -- ./send 30:aa:100 3:73:100
	# The emulator may stall another run for that long.
	holds '.seen == 33 and .packets >= 3 and .packets < 15'
	[[ $(dump got.pcapng 'ether[99] == 0x73' | wc -l) == 3 ]]
	comments got.pcapng | awk '$2 < 1500000 { exit 1 }'
	# bpfgauge ends only the command itself, so a ping started by ./send would go on into the next test.
	bpfgauge prog capture "${XDP[@]}" file - count 4 -- ip netns exec peer ping -q -c 100 -i 0.01 192.0.2.1 | dump - >printed
	[[ $(grep -c 'echo request' printed) == 4 ]]
}

# bats test_tags=x86-6_12
@test "packets that do not fit are counted as lost, and the rest are in the file" {
	head -c 2000 /dev/zero >large
	# The capture is stopped while the packets come, so its buffer overflows.
	flood=(sh -c 'kill -STOP $PPID; taskset -c 0 bpftool prog run "$@" data_in large repeat 3000 >/dev/null; kill -CONT $PPID' sh "${XDP[@]}")
	gauge -j prog capture "${XDP[@]}" file got.pcapng -- "${flood[@]}"
	holds '.seen == 3000 and .lost > 1000 and .packets > 500 and .packets + .lost == 3000'
	holds ".packets == $(dump got.pcapng | grep -c '^[0-9]')"
	[[ $stderr == *"packets were lost"* ]]
	gauge -j prog capture "${XDP[@]}" file got.pcapng count 100 -- "${flood[@]}"
	holds '.packets == 100 and .lost == 0'
	mkdir disk
	mount -t tmpfs -o size=1m none disk
	gauge -j prog capture "${XDP[@]}" file disk/got.pcapng -- "${flood[@]}"
	size=$(stat -c %s disk/got.pcapng)
	umount disk
	[[ $stderr == *"half of the free space"* ]] && ((size > 500000 && size < 540000))
}

# bats test_tags=x86-6_12
@test "an extension under libxdp's dispatcher is captured" {
	ip link add spare type veth peer name other
	xdp-filter load spare
	gauge -j prog capture name xdpfilt_alw_all file got.pcapng count 1 -- \
		sh -c 'ip link set spare up; ip link set other up; sleep 30'
	xdp-filter unload spare
	ip link delete spare
	holds '.packets == 1 and .retvals[0].name == "XDP_PASS"'
	dump got.pcapng | grep IP6
}

# bats test_tags=x86-6_12
@test "it has the probes' guards, and leaves nothing after SIGKILL" {
	echo old >got.pcapng
	bpfgauge prog capture "${XDP[@]}" file got.pcapng -- sh -c ': >started; exec sleep 60' 3>&- &
	eventually test -e started
	fails 1 "another tracer or profile is attached" prog capture 0.1 "${XDP[@]}" file second.pcapng
	kill -KILL $!
	eventually nothing_of_ours_is_loaded
	[[ $(<got.pcapng) == old && ! -e second.pcapng ]]
	chmod 644 got.pcapng
	gauge prog capture 0.1 "${XDP[@]}" file got.pcapng maps saved
	[[ $stderr == *"did not run"* && $(stat -c %a got.pcapng saved | xargs) == "600 700" ]]
	dump got.pcapng
}

# bats test_tags=host
@test "bad input names its cause, and so does a kernel that refuses fentry" {
	bpftool prog load "$OBJECTS/no_btf.bpf.o" "$PINS/no_btf"
	bpftool prog loadall "$OBJECTS/skipped.bpf.o" "$PINS/tracers"
	tracers=("$PINS"/tracers/*)
	fails 1 "only XDP and tc programs" prog capture 1 pinned "${tracers[0]}" file got.pcapng
	fails 1 "has no BTF" prog capture 1 pinned "$PINS/no_btf" file got.pcapng
	fails 2 "'TC_ACT_SHOT' is no return value of xdp_verdict" prog capture 1 "${XDP[@]}" file got.pcapng retval TC_ACT_SHOT
	fails 2 "'2x' is not a duration" prog capture 1 "${XDP[@]}" file got.pcapng slower 2x
	fails 1 "cannot write missing/got.pcapng" prog capture 1 "${XDP[@]}" file missing/got.pcapng
	if bpftool prog load "$OBJECTS/fentry.bpf.o" "$PINS/fentry"; then
		gauge prog capture 0.1 "${XDP[@]}" file got.pcapng
	else
		fails 1 "which this kernel refuses" prog capture 1 "${XDP[@]}" file got.pcapng maps saved
		[[ $stderr == *"tcpdump -w on the sender"* && $(ls) != *@(got|saved)* ]]
	fi
}
