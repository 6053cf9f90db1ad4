# Usage: zsh complete.zsh FOLDER LINE. Types LINE and a tab into an interactive zsh, and prints what it became.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; warpsim() { print -r \"RESULT\" \"\$*\" \"END\" }"
zpty -w shell "$2"$'\t'
zpty -r shell output '*RESULT *END*'
print -r -- "${${output##*RESULT }%% END*}"
zpty -d shell
