# The completion script, in bash.
# bats file_tags=host
load helpers

setup_file() {
	load_objects known objects maps
}

# Completes the last of the words, which are split as bash splits them. Gives a line in $output.
completes() {
	# shellcheck source=bash-completion/bpfgauge
	source "$BATS_TEST_DIRNAME/../../bash-completion/bpfgauge"
	COMP_WORDS=(bpfgauge "$@")
	COMP_CWORD=$#
	_bpfgauge
	output=" ${COMPREPLY[*]} "
	echo "$*: $output"
}

@test "objects, commands, options and keywords complete" {
	completes pr
	[[ $output == " prog " ]]
	completes -j p lo
	[[ $output == " load loadall " ]]
	completes prog --pre
	[[ $output == " --pretty " ]]
	completes prog profile 5 ""
	[[ $output == " all id name pinned tag " ]]
	completes prog profile id 1 method ""
	[[ $output == *" auto probe stats "* ]]
}

@test "metrics complete, and a keyword only once" {
	completes prog profile id 1 strict ""
	[[ $output == *" time "* && $output == *" method "* && $output != *" strict "* ]]
}

@test "the live ids, names and pins of programs and maps complete" {
	completes prog show id ""
	[[ $output == *" $(id_of prog "$PINS/empty") "* ]]
	completes prog profile name a_n
	[[ $output == " a_name_of_20_letters " ]]
	completes prog run pinned "$PINS/known_"
	[[ $output == *" $PINS/known_1000 "* ]]
	completes prog load a.o b map idx 0 name a_m
	[[ $output == " a_map_with_a_long_name " ]]
	completes prog load a.o b map idx 0 pinned "$PINS/"
	[[ $output == *" $PINS/maps/objects_rodata "* && $output != *empty* ]]
}

@test "a pin's name stays text" {
	cd "$BATS_TEST_TMPDIR"
	bpftool prog pin pinned "$PINS/empty" "$PINS/z \$(touch ran)"
	completes prog show pinned "$PINS/z"
	[[ $output == " $PINS/z"'\ \$\(touch\ ran\) ' && ! -e ran ]]
}

@test "a map's field and enum names complete" {
	map=(map update pinned "$MAPS/kinds" key 1 value)
	completes "${map[@]}" .l
	[[ $output == " .level= .limits. " ]]
	completes "${map[@]}" .u8 = 1 .limits.b
	[[ $output == " .limits.burst= " ]]
	completes "${map[@]}" .level =
	[[ $output == " BELOW LEVEL ABOVE " ]]
	completes "${map[@]}" .verdict = D
	[[ $output == " DROP " ]]
	completes map update pinned "$MAPS/by_name" key a value ""
	[[ $output == " PASS DROP " ]]
}

# Presses Tab after each line in a real shell, and prints the lines as they then stand.
tabbed() {
	local socket=$BATS_TEST_TMPDIR/tmux line

	tmux -S "$socket" new-session -d -x 200 -y 100 "$1"
	tmux -S "$socket" send-keys "$2; source $BATS_TEST_DIRNAME/../../bash-completion/bpfgauge; PS1=; clear" Enter
	for line in "${@:3}"; do
		tmux -S "$socket" send-keys "bpfgauge $line" Tab C-a "echo >>$BATS_TEST_TMPDIR/lines " Enter
	done
	tmux -S "$socket" send-keys "touch $BATS_TEST_TMPDIR/done" Enter
	eventually test -e "$BATS_TEST_TMPDIR/done"
	tmux -S "$socket" kill-server
	cat "$BATS_TEST_TMPDIR/lines"
	rm "$BATS_TEST_TMPDIR"/{lines,done}
}

@test "Tab completes in bash, and in zsh under bashcompinit" {
	typed=("stru" "prog dump xl" "prog profile name a_n" "net attach tcx_i" "record --clang" "record -e page-f"
		"map update pinned $MAPS/kinds key 1 value .verdict=D" "batch file /proc/cpuin")
	expected="bpfgauge struct_ops
bpfgauge prog dump xlated
bpfgauge prog profile name a_name_of_20_letters
bpfgauge net attach tcx_ingress
bpfgauge record --clang-opt
bpfgauge record -e page-faults
bpfgauge map update pinned $MAPS/kinds key 1 value .verdict=DROP
bpfgauge batch file /proc/cpuinfo"
	diff <(echo "$expected") <(tabbed "bash --norc" "unset HISTFILE" "${typed[@]}")
	diff <(echo "$expected") <(tabbed "zsh -f" "bindkey -e; autoload compinit bashcompinit; compinit -D -u; bashcompinit" "${typed[@]}")
}

@test "every keyword of every command's help completes" {
	while read -ra command; do
		words=()
		while read -r keyword rest; do
			if [[ $keyword == [a-z-]* && $keyword != @(--|*[\|]*) ]]; then
				bpfgauge __complete "${command[@]}" "${words[@]}" "$keyword" | grep -qxF -- "word $keyword" ||
					{ echo "${command[*]} ${words[*]}: $keyword" && false; }
			elif [[ $(bpfgauge "${command[@]}" -h | sed '/^$/,$d') == *" $keyword"* ]]; then
				read -ra words <<<"${words[*]} $(operand_for "$keyword" "${command[@]}")"
			fi
		done < <(bpfgauge "${command[@]}" -h | sed -n '/^Examples/q; /^This machine/q; s/^  \([^ ]\)/\1/p')
	done < <(all_commands)
}

operand_for() {
	case $1:$2${3:+:$3} in
	OBJECT:prog:count | OBJECT:prog:verify) echo file x ;;
	stdout*) echo stdout ;;
	ATTACH_TYPE:net:*) echo xdp ;;
	ATTACH_TYPE:cgroup:*) echo ingress ;;
	ATTACH_TYPE:prog:*) echo flow_dissector ;;
	MAP:* | \{MAP*) echo pinned "$MAPS/kinds" ;;
	PROG:* | \{PROG*:* | LINK:* | TARGET:* | BTF_SRC:*) echo id 1 ;;
	FILE:* | OBJECT:* | PATH:* | CGROUP:*) echo x ;;
	esac
}

@test "without privilege, completion is silent" {
	cp "$(type -P bpfgauge)" /run/bpfgauge
	for words in "prog show id" "map dump name" "link show id" "map update id 1 key" "btf dump id"; do
		# shellcheck disable=SC2086
		run -0 setpriv --reuid=65534 --clear-groups /run/bpfgauge __complete $words ""
		[[ -z $output ]]
	done
}
