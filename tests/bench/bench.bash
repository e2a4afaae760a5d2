# prog bench: how often its verdict is right. tests/bench/run reads this.
# shellcheck disable=SC2154

# compare FIRST SECOND: twenty comparisons, a line of JSON each.
compare() {
	local object=$build/tests/bpf/rivals.bpf.o start status

	for _ in {1..20}; do
		start=$EPOCHREALTIME status=0
		bpfgauge -j prog bench file "$object" name "$1" vs file "$object" name "$2" data_in packet gate 5 \
			>result 2>/dev/null || status=$?
		jq -c "{verdict, change_percent, status: $status, seconds: ($EPOCHREALTIME - $start)}" result
	done
}

count() {
	jq -s "map(select($1)) | length" "$2"
}

compare work_300 work_300 >same
compare work_300 work_330 >heavier
wrong=$(count '.verdict == "faster" or .verdict == "slower"' same) tripped=$(count '.status != 0' same)
goal "of 20 comparisons with itself, $wrong are faster or slower, and $tripped trip gate 5" "$wrong <= 1 and $tripped == 0"
echo "        their changes, in percent: $(jq -sc 'map(.change_percent) | sort' same)"
slower=$(count '.verdict == "slower"' heavier)
goal "of 20 against 10% more work, $slower are slower, by $(jq .change_percent heavier | median)%" "$slower >= 19"
longest=$(calculate "$(jq -s 'map(.seconds) | max' same heavier)")
goal "the longest comparison takes $longest s" "$longest <= 5"

compare work_300 slow_tenth >tenth
slower=$(count '.verdict == "slower" and .change_percent > 50' tenth)
goal "of 20 against twice the work, all of it in every tenth run, $slower are slower, by $(jq .change_percent tenth | median)%" "$slower == 20"

# The kernel calls an attached XDP program in another way than one that is only loaded.
ip link add attached type veth peer name other
for _ in {1..20}; do
	for copy in first second; do
		bpftool prog load "$build/tests/bpf/no_btf.bpf.o" "$pins/$copy"
	done
	bpftool net attach xdp pinned "$pins/first" dev attached overwrite
	bpfgauge -j prog bench pinned "$pins/first" vs pinned "$pins/second" data_in packet gate 5 2>/dev/null || true
	rm "$pins"/{first,second}
done >dispatched
ip link delete attached
wrong=$(count '.verdict == "faster" or .verdict == "slower"' dispatched)
goal "of 20 comparisons of an attached XDP program with a copy, $wrong are faster or slower" "$wrong <= 1"
