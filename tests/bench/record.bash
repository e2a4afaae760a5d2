# record: how soon it starts, and what it costs the command. tests/bench/run reads this.
# shellcheck disable=SC2154,SC2016

until_started() {
	local start=$EPOCHREALTIME

	calculate "$(bpfgauge -j record -e "$here/../../examples/record/count_close.c" date +%s.%N 2>&1 | head -1) - $start"
}

took=$(repeated 9 until_started)
goal "a small source file with hooks starts its command after $took s" "$took <= 1"

# The command's own time, under whatever the arguments start. Hashing keeps a steady pace.
own_time() {
	"$@" bash -c 'start=$EPOCHREALTIME; md5sum zeroes; echo "$EPOCHREALTIME - $start" >took' >/dev/null 2>&1
	jq -n -f took
}

head -c 100M /dev/zero >zeroes
flags=(record -e cpu-clock -F 4000 -g -o samples.data)
for _ in {1..41}; do
	for tool in $(shuf -e env bpfgauge perf); do
		rm -f samples.data
		[[ $tool == env ]] && words=() || words=("${flags[@]}")
		echo "{\"$tool\": $(own_time "$tool" "${words[@]}")}"
	done | jq -s 'add | [.env, .bpfgauge, .perf]'
done >rounds
ours=$(calculate "$(jq '.[1] / .[0]' rounds | median)")
theirs=$(calculate "$(jq '.[2] / .[0]' rounds | median)")
# Two runs of one command differ by 2% here.
goal "at 4 kHz with call chains, a command takes $ours times as long; under perf record, $theirs" \
	"$(jq '.[1] / .[2]' rounds | median) <= 1.02"
