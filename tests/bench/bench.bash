# prog bench on packets: how often its verdict is right. tests/bench/run reads this.
# shellcheck disable=SC2154

rivals=$build/tests/bpf/rivals.bpf.o
xdp_tools=$(dirname "$(dpkg -L libxdp1 | grep xdpfilt_alw_all.o)")
# Ethernet, IPv4 from 192.0.2.2 to 192.0.2.1, and UDP to port 53.
printf '\2\0\0\0\0\1\2\0\0\0\0\2\x08\0\x45\0\0\x32\0\1\0\0\x40\x11\0\0\xc0\0\2\2\xc0\0\2\1\4\xd2\0\x35\0\x1e\0\0%022d' 0 >udp

# compare COUNT ARG...: that many comparisons, a line of JSON each.
compare() {
	local start status

	for _ in $(seq "$1"); do
		start=$EPOCHREALTIME status=0
		bpfgauge -j prog bench "${@:2}" data_in udp gate 5 >result 2>/dev/null || status=$?
		jq -c "{verdict, change_percent, change_percent_error, status: $status, seconds: ($EPOCHREALTIME - $start)}" result
	done
}

count() {
	jq -s "map(select($1)) | length" "$2"
}

longest() {
	calculate "$(jq -s 'map(.seconds) | max' "$1")"
}

objects=("$xdp_tools"/xdpfilt_{alw_all,dny_ip,dny_eth}.o "$build/examples/firewall.bpf.o")
for object in "${objects[@]}"; do
	compare 40 file "$object" vs file "$object" >quiet
	wrong=$(count '.verdict == ("faster", "slower")' quiet) same=$(count '.verdict == "same"' quiet)
	off=$(count '(.change_percent | fabs) > .change_percent_error' quiet)
	goal "${object##*/} against itself: of 40, $wrong are faster or slower, $off miss zero and $same are the same, in up to $(longest quiet) s" \
		"$wrong <= 1 and $off <= 2 and $same >= 32 and $(longest quiet) <= 10"
done

for object in "${objects[@]}"; do
	spinners=()
	for _ in $(seq "$(nproc)"); do
		timeout 1h workload spin 4000000000 &
		spinners+=($!)
	done
	compare 40 file "$object" vs file "$object" >busy
	kill "${spinners[@]}"
	wrong=$(count '.verdict == ("faster", "slower")' busy) tripped=$(count '.status != 0' busy)
	goal "${object##*/} with every CPU busy: of 40, $wrong are faster or slower, and $tripped trip gate 5" "$wrong <= 2 and $tripped == 0"
done

# This one takes about as long as its address can add, so the interval must hold though it is wide.
compare 20 file "$xdp_tools/xdpfilt_alw_udp.o" vs file "$xdp_tools/xdpfilt_alw_udp.o" >brief
wrong=$(count '.verdict == ("faster", "slower")' brief)
goal "xdpfilt_alw_udp.o against itself: of 20, $wrong are faster or slower and $(count '.verdict == "same"' brief) are the same, within $(jq .change_percent_error brief | median)%" \
	"$wrong <= 1"

for heavier in work_330 slow_sixteenth slow_tenth; do
	compare 20 file "$rivals" name work_300 vs file "$rivals" name "$heavier" >changes
	slower=$(count '.verdict == "slower"' changes)
	goal "of 20 against $heavier, $slower are slower, by $(jq .change_percent changes | median)%, in up to $(longest changes) s" \
		"$slower >= 19 and $(longest changes) <= 10"
done

seq 0 999999 | sed 's/.*/{"key": &, "value": 2}/' >backends.jsonl
balancer=$build/tests/bpf/balancer.bpf.o
compare 10 file "$balancer" name balancer vs file "$balancer" name heavier_balancer type xdp restore backends backends.jsonl >large
slower=$(count '.verdict == "slower"' large)
goal "of 10 with a million slots restored, $slower are slower, by $(jq .change_percent large | median)%, in up to $(longest large) s" \
	"$slower == 10 and $(longest large) <= 10"

# The kernel calls an attached XDP program in another way than one that is only loaded.
ip link add attached type veth peer name other
for _ in {1..20}; do
	for copy in first second; do
		bpftool prog load "$build/tests/bpf/no_btf.bpf.o" "$pins/$copy"
	done
	bpftool net attach xdp pinned "$pins/first" dev attached overwrite
	compare 1 pinned "$pins/first" vs pinned "$pins/second"
	rm "$pins"/{first,second}
done >dispatched
ip link delete attached
wrong=$(count '.verdict == ("faster", "slower")' dispatched)
goal "of 20 comparisons of an attached XDP program with a copy, $wrong are faster or slower" "$wrong <= 1"
