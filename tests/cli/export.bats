# export, against promtool, node_exporter and Prometheus.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers

MONITORING=$BATS_TEST_DIRNAME/../../monitoring

setup_file() {
	load_objects known
	mkdir -p "$MAPS"
	create filling hash 4 4 10
	create slots array 4 4 10
	for key in 1 2 3; do
		bpftool map update pinned "$MAPS/filling" key "$key" 0 0 0 value 0 0 0 0
	done
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	started=()
}

teardown() {
	[[ ${#started[@]} == 0 ]] || kill "${started[@]}" || true
	stop_what_was_started
}

start() {
	"$@" >>log 2>&1 3>&- &
	started+=($!)
}

run_times() {
	bpftool prog run pinned "$PINS/$1" data_in "$PACKET" repeat "$2" >/dev/null
}

@test "one second of every program and map passes promtool, with bpftool's sizes" {
	gauge export
	promtool check metrics <<<"$output"
	id=$(id_of map "$MAPS/filling")
	[[ $output == *"bpf_map_entries{id=\"$id\",name=\"filling\",type=\"hash\"} 3"$'\n'* ]]
	[[ $output == *"bpf_map_memory_bytes{id=\"$id\",name=\"filling\",type=\"hash\"} $(bpftool -j map show id "$id" | jq .bytes_memlock)"* ]]
	[[ $output == *'name="a_name_of_20_letters",type="xdp"} 0'* && $output != *bpfgauge_* ]]
	[[ $(grep 'name="slots"' <<<"$output" | cut -d '{' -f 1 | xargs) == "bpf_map_max_entries bpf_map_memory_bytes bpf_map_info" ]]
}

@test "counters never go down, under duty too, and count only the observed time" {
	keep_running known_1000
	start=$EPOCHREALTIME
	gauge -j export pinned "$PINS/known_1000" interval 0.2 count 5 duty 50
	output=$(jq -s 'map(map(select(.metric | test("^bpf_prog_(runs|run_seconds|observed_seconds)_total")).value)) | transpose' <<<"$output")
	# A window that overruns on a busy machine earns a pause, which can last for several periods.
	holds 'length == 3 and all(length == 5 and . == sort and .[4] > 0)'
	# With one CPU's load, the time in runs is within the observed time. The five periods hold about twice that.
	holds ".[1][4] <= .[2][4] and .[2][4] < 0.9 * ($EPOCHREALTIME - $start)"
}

@test "a counter that this machine lacks is left out with its reason, and the rest goes on" {
	[[ $(perf stat -x, -e cycles true 2>&1) == "<not supported>"* ]] || set -- r7fffffffffffffff
	gauge export pinned "$PINS/empty" "${1:-cycles}" interval 0.2 count 2
	[[ $(grep -c '^bpf_prog_runs_total' <<<"$output") == 2 ]]
	[[ $# != 0 || ($stderr == *"only runs and time are exported: this machine has no PMU"* && $output != *events_total*) ]]
}

# bats test_tags=x86-6_1
@test "a program comes, and drops out once it is unloaded, also while counters hold it" {
	for metric in time context-switches; do
		bpftool prog load "$OBJECTS/no_btf.bpf.o" "$PINS/passing"
		id=$(id_of prog "$PINS/passing")
		start sh -c "umask 077 && exec bpfgauge export id $id name empty $metric interval 0.5 file bpf.prom"
		eventually grep -qs "^bpf_prog_runs_total{id=\"$id\"" bpf.prom
		rm "$PINS/passing"
		eventually sh -c "! grep -q '^bpf_prog.*{id=\"$id\"' bpf.prom"
		grep -q 'name="empty"' bpf.prom
		[[ $(stat -c %a bpf.prom) == 644 ]]
		kill "${started[@]}"
		wait "${started[@]}"
		started=()
		rm bpf.prom
	done
}

query() {
	promtool query instant -o json http://127.0.0.1:19090 "$1" 2>/dev/null | jq -e ".[0].value[1] == \"$2\"" >/dev/null
}

@test "Prometheus gives a known run count back, through node_exporter, with the unit's capabilities" {
	capabilities=$(sed -n 's/^CapabilityBoundingSet=//p' "$MONITORING/bpfgauge-export.service" | sed 's/ *CAP_/,+/g')
	echo '{scrape_configs: [{job_name: node, scrape_interval: 200ms, static_configs: [{targets: ["127.0.0.1:19100"]}]}]}' >prometheus.yml
	start setpriv --bounding-set "-all${capabilities,,}" bpfgauge export interval 0.2 file bpf.prom
	start prometheus-node-exporter --web.listen-address=127.0.0.1:19100 --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory="$PWD"
	start prometheus --web.listen-address=127.0.0.1:19090 --config.file=prometheus.yml --storage.tsdb.path=data
	eventually test -e bpf.prom
	run_times known_300 12345
	eventually query "bpf_prog_runs_total{name=\"known_300\",id=\"$(id_of prog "$PINS/known_300")\"}" 12345
	# shellcheck disable=SC2016
	sed -n '/^```promql/,/^```$/{/^```/d;/^#/d;/./p}' "$MONITORING/../docs/monitoring.md" >queries
	while read -r expression; do
		promtool query instant http://127.0.0.1:19090 "$expression"
	done <queries
	[[ -s queries ]]
}

@test "a pipe stays open, and gets each period" {
	mkfifo pipe
	grep -c '^bpf_prog_runs_total' pipe >count 3>&- &
	gauge export pinned "$PINS/empty" interval 10ms count 3 file pipe
	wait $!
	[[ $(<count) == 3 ]]
}

@test "the alert rules pass their tests" {
	promtool test rules "$MONITORING/alerts_test.yml"
}

@test "bad input is refused before any measuring" {
	fails 1 "cannot write missing/bpf.prom" export interval 100 file missing/bpf.prom
	fails 1 "no program has the name" export name absent interval 100
	fails 2 "unknown metric" export cycels
	fails 2 "above 0" export count 0
}

@test "a program's inner maps are exported with it" {
	load_objects nested_maps
	gauge export pinned "$PINS/uses_outer" interval 10ms count 1
	[[ $output == *'bpf_map_max_entries{id="'"$(id_of map "$MAPS/held")"'",name="held",type="hash"} 7'* ]]
}
