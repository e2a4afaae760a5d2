# Programs that we did not write, while they do their work.
# bats file_tags=host,x86-5_10,x86-6_12
load helpers

teardown() {
	[[ -z ${snoop:-} ]] || kill "$snoop"
	ip netns delete peer 2>/dev/null || true
	rm -rf /sys/fs/bpf/xdp /sys/fs/bpf/xdp-filter
}

# bats test_tags=arm64-6_12
@test "xdp-filter, on a veth pair" {
	sysctl -qw net.ipv6.conf.default.disable_ipv6=1
	make_veth_pair
	xdp-filter load --mode skb --features ipv4 inner
	xdp-filter ip --mode src 192.0.2.2
	gauge -j prog profile name xdpfilt_alw_ip -- \
		sh -c 'ip netns exec peer ping -q -c 200 -l 200 -W 0.1 192.0.2.1 || true'
	# The filter drops and counts each ping. ARP and IPv6 add a few runs.
	[[ $(xdp-filter status) =~ XDP_DROP\ +([0-9]+)\ pkts ]]
	holds "all(.run_cnt | near(${BASH_REMATCH[1]} + 5; 5)) and row(\"time\").per_run_measured > 0"
	((BASH_REMATCH[1] >= 100))
}

# It traces open(), which arm64 lacks.
@test "opensnoop, while files are opened" {
	opensnoop >"$BATS_TEST_TMPDIR/opens" 3>&- &
	snoop=$!
	eventually sh -c 'bpftool perf show | grep -q sys_exit_openat'
	gauge -j prog profile name tracepoint__syscalls__sys_enter_openat -- \
		bash -c 'for _ in {1..500}; do : </dev/null; done'
	holds 'all(.run_cnt >= 500) and row("time").per_run > 0'
}
