# prog count and prog verify: their speed and memory. tests/bench/run reads this.
# shellcheck disable=SC2154

# 10,000 UDP packets, from 250 addresses.
{
	printf '\xd4\xc3\xb2\xa1\2\0\4\0\0\0\0\0\0\0\0\0\0\0\4\0\1\0\0\0'
	for number in {1..10000}; do
		printf -v source '\\x%02x' $((number % 250))
		printf '\0\0\0\0\0\0\0\0\x2a\0\0\0\x2a\0\0\0AAAAAABBBBBB\x08\0\x45\0\0\x1c\0\0\0\0\x40\x11\0\0\x0a\0\0%b\x0a\0\1\1\0\1\0\x35\0\x08\0\0' "$source"
	done
} >traffic.pcap
for object in "$build/examples/firewall.bpf.o" /usr/lib/*/bpf/xdpfilt_alw_all.o; do
	took=$(repeated 9 seconds bpfgauge prog count file "$object" pcap traffic.pcap 2>/dev/null)
	goal "counting 10,000 packets through ${object##*/} takes $took s" "$took < 1"
done

# against_load OBJECT: the time of prog verify over that of a plain load, in alternating rounds.
against_load() {
	local plain

	plain=$(seconds bpftool prog loadall "$1" "$pins/plain" 2>/dev/null)
	find "$pins" -mindepth 1 ! -name '*.debug' -delete
	calculate "$(seconds bpfgauge prog verify file "$1") / $plain"
}

# Some verifiers check a function once for all its calls. Straight code takes them all as many visits.
cat >long.c <<'EOF'
__attribute__((section("xdp"), used)) int long_program(void *ctx)
{
	asm volatile("r5 = 0\n.rept 900000\nr5 += 1\n.endr" ::: "r5");
	return 2;
}
EOF
clang -target bpf -O2 -g -c long.c
visits=$(bpfgauge -j prog verify file long.o by line | jq '[.rows[].visits] | add')
took=$(repeated 3 seconds bpfgauge prog verify file long.o by line) memory=$(megabytes bpfgauge prog verify file long.o by line)
goal "verify by line of $visits visits takes $took s and $memory MB" "$visits > 900000 and $took < 15 and $memory < 1024"
for object in long.o /usr/lib/*/bpf/xdpfilt_alw_all.o /usr/lib/*/bpf/xdp-dispatcher.o; do
	ratio=$(repeated 9 against_load "$object")
	goal "verify of ${object##*/} takes $ratio times as long as bpftool's load" "$ratio <= 1.5"
done
