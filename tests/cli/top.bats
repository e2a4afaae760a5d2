# prog top, off a terminal and under tmux.
# bats file_tags=host
# shellcheck disable=SC2154
load helpers
shopt -s extglob

setup_file() {
	load_objects hot known tail_call
}

teardown() {
	stop_what_was_started
	terminal kill-server 2>/dev/null || true
}

start_top() {
	terminal new-session -d -x 80 -y 24 "cd $BATS_TEST_TMPDIR; stty -g >before
		sh -c 'echo \$\$ >pid; exec bpfgauge prog top interval 200ms'; stty -g >after; echo ended; sleep 90"
	shows '*RUNS/S*a_name_of_20_letters*'
}

@test "with -j, a line for each interval, with the busiest first" {
	keep_running two_lines
	gauge -j prog top interval 300ms count 3
	[[ $(wc -l <<<"$output") == 3 ]]
	output=$(tail -n 1 <<<"$output")
	holds ".[0] | . as \$r | .prog_name == \"two_lines\" and .type == \"xdp\" and .pid == $runner and .comm == \"bpftool\"
		and .runs_per_sec > 0 and (.cpu_percent | near(\$r.runs_per_sec * \$r.ns_per_run / 1e7; 0.01))"
	holds '(.[] | select(.prog_name == "empty") | .runs_per_sec == 0 and .ns_per_run == null)
		and (.[] | select(.prog_name == "chain_end") | .runs_per_sec == null)
		and all(.prog_name | startswith("bpfgauge") | not)'
}

@test "off a terminal, a block for each interval, under duty too" {
	gauge prog top interval 100ms count 2 duty 20
	[[ $(grep -c 'RUNS/S' <<<"$output") == 2 && $output == *a_name_of_20_letters* && $output != *$'\e'* ]]
}

@test "keys sort, filter, pause and explain" {
	keep_running two_lines
	start_top
	shows '*NAME'$'\n''*([!'$'\n''])two_lines*'
	terminal send-keys n
	shows '*by name*a_name_of_20_letters*two_lines*'
	terminal send-keys / k n o w n _ 3 Enter
	shows '2 of *matching known_3*known_300*known_3000*'
	terminal send-keys Space
	shows '*paused*'
	terminal send-keys '?'
	shows 'Keys*filter by name*'
	terminal send-keys q
	shows 'ended*'
}

@test "Enter opens a program, with its history and its hottest lines" {
	keep_running two_lines
	start_top
	shows '*NAME'$'\n''*([!'$'\n''])two_lines*'
	terminal send-keys Enter
	shows '*Runs a second*#*Nanoseconds a run*#*Hottest lines*%*three quarters*%*a quarter*'
	terminal send-keys Escape
	shows '*programs, by CPU share*'
}

@test "it follows resizing, and programs that come and go" {
	start_top
	terminal send-keys / n o _ b t f Enter
	shows '0 of *'
	bpftool prog load "$OBJECTS/no_btf.bpf.o" "$PINS/brief"
	shows '1 of *'
	terminal send-keys Enter
	shows '*Hottest lines*'
	rm "$PINS/brief"
	shows '*has been unloaded*'
	terminal resize-window -x 12 -y 3
	shows 'Program *Esc back*'
	terminal resize-window -x 150 -y 50
	shows '*has been unloaded*q quit'
}

@test "any signal that can be caught restores the terminal" {
	cd "$BATS_TEST_TMPDIR"
	for signal in TERM INT HUP USR1 ALRM RTMIN+3; do
		start_top
		kill -s "$signal" "$(<pid)"
		shows '*ended*'
		[[ $(terminal display -p '#{alternate_on} #{cursor_flag}') == "0 1" && $(<before) == "$(<after)" ]]
		terminal kill-server
		eventually sh -c '! tmux -S tmux list-sessions'
	done
}
