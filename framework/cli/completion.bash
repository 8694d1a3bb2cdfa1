# shellcheck shell=bash
# Completion for cleave. The words come from the program itself, so users' plugins are offered too.
# In zsh, run `autoload bashcompinit && bashcompinit` before sourcing this file.

_cleave() {
  local program=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]}
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
  if ((COMP_CWORD == 1)); then
    words="$("$program" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p') --help --version"
  elif [[ $current == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p')
  elif [[ $previous == --format ]]; then
    words="table markdown latex csv json"
  elif [[ $previous == --kind ]]; then
    words="classifier wrapper dataset metric split python"
  elif [[ $previous == --metric ]]; then
    words=$("$program" plugins --format csv | sed -n 's/^\([^,]*\),metric,.*/\1/p')
  elif [[ $previous == plugins ]]; then
    words=$("$program" plugins --format csv | sed '1d; s/,.*//')
  elif [[ $previous == export ]]; then
    words="predictions metrics"
  fi
  # With nothing to offer, the shell completes file names.
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}

complete -o default -F _cleave cleave
