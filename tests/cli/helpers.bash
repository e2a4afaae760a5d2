# What the command tests share. tests/run gives them a bpffs and a network of their own, bpfgauge on
# the PATH, and the compiled test programs in $OBJECTS.
#
# A file's or a test's tags say where it runs:
#   user         here, with no root and no download
#   host         here, as root
#   plain_build  with host: not again under ASan and UBSan, which need much address space and no ptrace
#   boot         here, and boots a guest of its own
#   release      here, as root and with the network: whole builds from a clone
#   x86, arm64   in every guest of that architecture, with the guest's name in $GUEST
#   x86-6_12     in that one guest; a tag cannot hold a dot
# shellcheck disable=SC2034,SC2154 # bats sets and reads these variables

bats_require_minimum_version 1.5.0

PINS=/sys/fs/bpf/test
PACKET=$BATS_FILE_TMPDIR/packet

# Loads each NAME.bpf.o with bpftool, and pins its programs in $PINS and its maps in $PINS/maps.
load_objects() {
	local name

	printf '%064d' 0 >"$PACKET"
	for name; do
		bpftool prog loadall "$OBJECTS/$name.bpf.o" "$PINS" pinmaps "$PINS/maps"
	done
}

teardown_file() {
	[[ -z ${OWN_BPFFS:-}${GUEST:-} ]] || rm -rf "$PINS"
}

# Runs bpfgauge, and expects exit status $1. Its streams are then in $output and $stderr.
gauge_status() {
	local expected=$1 status=0

	output=$(bpfgauge "${@:2}" 2>"$BATS_TEST_TMPDIR/stderr") || status=$?
	stderr=$(<"$BATS_TEST_TMPDIR/stderr")
	printf '$ bpfgauge %s\n%s\n%s\n' "${*:2}" "${output:0:4000}" "$stderr"
	[[ $status == "$expected" ]] || { echo "status $status, not $expected" && false; }
}

gauge() {
	gauge_status 0 "$@"
}

# fails STATUS TEXT ARG...: bpfgauge exits so, prints no data, and its error holds TEXT.
fails() {
	gauge_status "$1" "${@:3}"
	[[ -z $output && $stderr == Error:*"$2"* ]]
}

# Asserts a jq expression about each document in $output. There must be one, and "all" needs an
# element too. "row(NAME)" is the object for that metric.
holds() {
	jq -en "def row(name): first(.[] | select(.metric == name));
		def near(goal; margin): type == \"number\" and (. - goal | fabs) <= margin;
		def all(items; test): [items | [test]] | length > 0 and (map(select(. == [] or any(not))) == []);
		def all(test): all(.[]; test);
		all(inputs; $1)" <<<"$output" >/dev/null || { echo "does not hold: $1" && false; }
}

# profile_runs NAME COUNT ARG...: profiles a pinned program while bpftool runs it COUNT times.
profile_runs() {
	gauge -j prog profile pinned "$PINS/$1" "${@:3}" -- \
		bpftool prog run pinned "$PINS/$1" data_in "$PACKET" repeat "$2"
}

# QEMU's PMU and clock count for all CPUs together, so any work on another CPU, the kernel's included,
# would be billed to the run in progress. This takes the guest's other CPUs offline until the test ends.
stay_on_one_cpu() {
	[[ -n ${GUEST:-} ]]
	offline_cpus=(/sys/devices/system/cpu/cpu[02]/online)
	tee "${offline_cpus[@]}" <<<0 >/dev/null
}

bring_cpus_back() {
	[[ -z ${offline_cpus:-} ]] || tee "${offline_cpus[@]}" <<<1 >/dev/null
}

id_of() {
	bpftool -j "$1" show pinned "$2" | jq .id
}

# Waits, for up to a minute, until a command succeeds.
eventually() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}

# Starts a profile that runs until it is stopped, and waits until it is measuring.
start_profile() {
	rm -f "$BATS_TEST_TMPDIR/started"
	# shellcheck disable=SC2016
	bpfgauge -j prog profile "$@" -- sh -c ': >"$0"; exec sleep 90' "$BATS_TEST_TMPDIR/started" \
		>"$BATS_TEST_TMPDIR/profile" 3>&- &
	profiler=$!
	eventually test -e "$BATS_TEST_TMPDIR/started"
}

# Stops that profile with a signal, and puts its result in $output.
stop_profile() {
	kill -"${1:-TERM}" "$profiler"
	wait "$profiler"
	profiler=
	output=$(<"$BATS_TEST_TMPDIR/profile")
	echo "$output"
}

stop_what_was_started() {
	bring_cpus_back
	[[ -z ${profiler:-} ]] || kill "$profiler"
	[[ -z ${runner:-} ]] || { kill "$runner" && wait "$runner"; } || true
}

teardown() {
	stop_what_was_started
}

nothing_of_ours_is_loaded() {
	[[ $(bpftool prog show; bpftool map show) != *bpfgauge_* ]]
}

# Two veth devices: "inner" here, as 192.0.2.1, and "outer" in the namespace "peer", as 192.0.2.2.
make_veth_pair() {
	ip netns add peer
	ip link add inner type veth peer name outer netns peer
	ip address add 192.0.2.1/24 dev inner
	ip link set inner up
	ip -n peer address add 192.0.2.2/24 dev outer
	ip -n peer link set outer up
}

MAPS=$PINS/maps

# A map's entries as bpftool reads them, in order of key, a line each: "01000000 0a000000".
raw_entries() {
	bpftool -j map dump pinned "$MAPS/$1" |
		jq -r 'def hex: map(.[2:]) | add; .[] | [(.key, .value // .values[].value) | hex] | join(" ")' | sort
}

# refused TEXT MAP COMMAND ARG...: the map command fails with TEXT, and changes nothing.
refused() {
	local before

	before=$(raw_entries "$2")
	fails 1 "$1" map "$3" pinned "$MAPS/$2" "${@:4}"
	[[ $(raw_entries "$2") == "$before" ]]
}

# create NAME TYPE KEY_SIZE VALUE_SIZE ENTRIES [FLAGS]: a map with no BTF, made by bpftool.
create() {
	bpftool map create "$MAPS/$1" name "$1" type "$2" key "$3" value "$4" entries "$5" flags "${6:-0}"
}

# Runs a pinned program over and over, until the test ends. In the newest guest one endless test run
# would hold up every RCU grace period, so there it is a series of shorter ones.
keep_running() {
	local repeat=4000000000

	[[ ${GUEST:-} != x86-new ]] || repeat=100000
	bpftool batch file <(yes "prog run pinned $PINS/$1 data_in $PACKET repeat $repeat" 3>&-) >/dev/null 2>&1 3>&- &
	runner=$!
}

# kernel_is_before VERSION
kernel_is_before() {
	! printf '%s\n' "$1" "$(uname -r)" | sort --version-sort --check=quiet
}

# Runs a command in a tmux server of the test's own.
terminal() {
	tmux -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@" 3>&-
}

# shellcheck disable=SC2053
screen_is() {
	[[ $(terminal capture-pane -p) == $1 ]]
}

# shows PATTERN: waits until the terminal's screen matches.
shows() {
	eventually screen_is "$1" || { terminal capture-pane -p && false; }
}

# Makes ./clone, a clone of the tree as it is now, committed or not.
clone_tree() {
	local git=(git --git-dir=origin --work-tree="$BATS_TEST_DIRNAME/../..")

	git init -q --bare origin
	"${git[@]}" add -A
	"${git[@]}" -c user.name=test -c user.email=test@localhost commit -qm Test
	git clone -q "file://$PWD/origin" clone
	unset MAKEFLAGS MAKELEVEL
}

# prints_the_same ARG...: as bpftool. One runs after the other, or we would name it as an owner.
prints_the_same() {
	bpftool "$@" >"$BATS_TEST_TMPDIR/theirs"
	bpfgauge "$@" | diff "$BATS_TEST_TMPDIR/theirs" -
}

# The same beside the newest bpftool. They run in turn, or each would list the other as an owner.
prints_like_new_bpftool() {
	# It exits with 255 even after it has shown one link.
	new-bpftool "$@" >"$BATS_TEST_TMPDIR/theirs" || [[ $1 == link && -s $BATS_TEST_TMPDIR/theirs ]]
	bpfgauge "$@" | diff "$BATS_TEST_TMPDIR/theirs" -
}

# agrees ARG...: the plain output is bpftool's, and so is the JSON, but for the owners that we add.
agrees() {
	diff <(bpftool "$@" 2>/dev/null) <(bpfgauge "$@" | grep -v $'^\tpids ')
	json_agrees "$@"
}

# Every field that bpftool prints has the same value from us.
json_agrees() {
	bpftool -j "$@" >"$BATS_TEST_TMPDIR/theirs"
	bpfgauge -j "$@" >"$BATS_TEST_TMPDIR/ours"
	jq -en --slurpfile theirs "$BATS_TEST_TMPDIR/theirs" --slurpfile ours "$BATS_TEST_TMPDIR/ours" '
		def covers($other): if type != ($other | type) then false
			elif type == "object" then . as $mine | all($other | keys[]; . as $key | $mine[$key] | covers($other[$key]))
			elif type == "array" then length == ($other | length) and (. as $mine | all(keys[]; . as $at | $mine[$at] | covers($other[$at])))
			else . == $other end;
		$theirs != [] and ($ours == $theirs or ($ours | covers($theirs)))' >/dev/null ||
		{ head -c 3000 "$BATS_TEST_TMPDIR"/{theirs,ours} && false; }
}

# The words of every command that runs, a line each.
all_commands() {
	local verb

	if [[ $(bpfgauge "$@" -h) != *$'\nCommands:'* ]]; then
		echo "$*"
		return
	fi
	for verb in $(bpfgauge __complete "$@" "" | cut -d' ' -f2 | grep -vx help); do
		all_commands "$@" "$verb"
	done
}

# attach_only OBJECT NAME: attaches one of its programs, by a link that is pinned at $PINS/NAME.
attach_only() {
	bpfgauge prog loadall "$OBJECTS/$1.bpf.o" "$PINS/all" autoattach
	mv "$PINS/all/$2" "$PINS/$2"
	rm -r "$PINS/all"
	eventually only_one_link
}

only_one_link() {
	(($(bpftool -j link show | jq length) == 1))
}

# extract_object TOOL: writes TOOL.o, the object inside one of Debian's libbpf-tools. What follows it does no harm.
extract_object() {
	local tool offset

	tool=$(command -v "$1")
	offset=$(LC_ALL=C grep -aboP -m1 '\x7fELF(?=\x02\x01\x01\x00{9}\x01\x00\xf7)' "$tool" | cut -d: -f1)
	tail -c +$((offset + 1)) "$tool" >"$1.o"
}

# line_in NAME TEXT: the number of the line of tests/bpf/NAME.bpf.c whose comment ends with TEXT.
line_in() {
	grep -n " $2 \*/" "$BATS_TEST_DIRNAME/../bpf/$1.bpf.c" | cut -d: -f1
}

# compile OUTPUT [FLAG]...: builds the C source on standard input, which is saved as OUTPUT's .c file.
compile() {
	cat >"${1%.o}.c"
	clang -target bpf -mcpu=v3 -O2 -g -I"/usr/include/$(uname -m)-linux-gnu" -include linux/bpf.h -include bpf/bpf_helpers.h \
		"${@:2}" -c "${1%.o}.c" -o "$1"
}

little_endian() {
	local number

	for number; do
		printf '%b' "$(printf '\\x%02x' $((number & 255)) $((number >> 8 & 255)) $((number >> 16 & 255)) $((number >> 24)))"
	done
}

# pcap_of LINK_TYPE SIZE...: a pcap of packets of "0" characters, whose protocol is thus 0x3030.
pcap_of() {
	local size

	little_endian 0xa1b2c3d4 0x40002 0 0 262144 "$1"
	for size in "${@:2}"; do
		little_endian 0 0 "$size" "$size"
		printf "%0${size}d" 0
	done
}
