# shellcheck shell=bash
# Completes kvmpress, kvmpress-load and kvmpress-micro, from their --help. Where it offers nothing,
# bash offers files.

# _kvmpress_words KIND COMMAND...: the flags, or the commands and workloads, that it lists.
_kvmpress_words() {
	local help
	help=$("${@:2}" --help 2>/dev/null | sed '/^Example/,$d')
	if [[ $1 == flags ]]; then
		sed -n 's/^ *\(-., \)\?\(--[a-z0-9-]*\).*/\2/p' <<<"$help"
	else
		sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p' <<<"$help"
	fi
}

_kvmpress() {
	local command=("$1") word=$2 previous=$3 words=''
	if [[ ${1##*/} == kvmpress ]] && ((COMP_CWORD > 1)); then
		command+=("${COMP_WORDS[1]}")
	fi
	if [[ $word == -* ]]; then
		words=$(_kvmpress_words flags "${command[@]}")
		words=${words:-'--help --version'}
	elif ((COMP_CWORD == 1)); then
		words=$(_kvmpress_words names "$1")
	elif [[ $previous == --arch ]]; then
		words=$("$1" run --help | sed -n 's/^  --arch .*: //p' | sed 's/,//g; s/ or / /')
	elif [[ $previous == --better ]]; then
		words='higher lower'
	elif [[ ${command[1]:-} =~ ^(run|ab|image|shell)$ && $previous =~ ^(run|ab|image|shell|--native|--lab|--fit)$ ]]; then
		words=$("$1" list 2>/dev/null | cut -d ' ' -f 1)
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _kvmpress kvmpress kvmpress-load kvmpress-micro
