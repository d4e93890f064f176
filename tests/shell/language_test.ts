import { testEffects } from "./table.ts";

testEffects("directories", [
  ["cd src && touch a", "touch src/a"],
  ["(cd src); touch a", "touch a"],
  ["cd src | cat; touch a", "touch a"],
  ["cd src & touch a", "touch a"],
  ["cd missing; touch a", "touch a"],
  ["cd missing && touch a", ""],
  ["mkdir new && cd new && touch a", "touch new; touch new/a"],
  ["cd src; cd ../docs; cd -; touch a", "touch src/a"],
  ["pushd src; pushd ../docs; popd; touch a; popd; touch b", "touch src/a; touch b"],
  ["cd upstream/.. && touch a", "touch a"],
  ["cd -P upstream && touch ../a", "touch ~/theirs/a"],
  ["touch upstream/../a", "touch ~/theirs/a"],
  ["mkdir new && cd $_ && touch a", "touch new; touch new/a"],
  ["cd $(git worktree list | grep wip/task | cut -d' ' -f1) && touch a", "touch ~/theirs/.worktrees/task/a", "theirs"],
  ["cd \"$(ls | grep -E '(s|r)+c')\" && touch a", "maybe ."],
  ["cd; touch a", "touch ~/a"],
  ['cd "$(whoami)" && rm -rf a', "maybe ."],
  ['cd "$(mktemp -d)" && git init && touch a && rm -rf *', "touch ~/scratch/tmp/tmp.XXXXXX; found ~/scratch/tmp"],
  ['cd "$(git rev-parse --show-toplevel)"; touch a', "touch a", "mine/src/lib"],
  ['cd "$(dirname "$(git rev-parse --git-common-dir)")"; touch a', "touch ~/theirs/a", "theirs-wt"],
  ["cd \"$(git worktree list | head -1 | awk '{print $1}')\"; touch a", "touch ~/theirs/a", "theirs-wt"],
]);

testEffects("words", [
  ["touch 'a b' \"c d\" e\\ f $'g\\x68'", "touch a b; touch c d; touch e f; touch gh"],
  ["touch ~/a '~'/b", "touch ~/a; touch ~/b"],
  ["touch {a,b{1..2}}", "touch a; touch b1; touch b2"],
  ["rm src/*.js", "remove src/index.js; remove src/util.js"],
  ["rm 'src/*.js'", "remove src/*.js"],
  ["shopt -s globstar; rm **/parse.js", "remove src/lib/parse.js"],
  ["rm src/!(*.js|lib)", "remove src/index.js.orig"],
  ['F="a b"; touch $F "$F"', "touch a; touch b; touch a b"],
  ['F=src/a.js; touch "${F%.js}.ts" "${F##*/}" "${F/src/lib}"', "touch src/a.ts; touch a.js; touch lib/a.js"],
  ['touch "${NONE:-a}" "${THEIRS:+b}"', "touch a; touch b"],
  ['list=(a "b c"); list+=(d); rm "${list[@]}"', "remove a; remove b c; remove d"],
  ['declare -A to=([a]=src [b]=docs); touch "${to[a]}/x"', "touch src/x"],
  [
    'declare -A to; to[a]=src; to[b]=docs; for k in "${!to[@]}"; do touch "${to[$k]}/$k"; done',
    "touch src/a; touch docs/b",
  ],
  ["A=src true; touch $A/x", "maybe ."],
  ['touch "docs/$(date +%s).md"', "maybe docs"],
  ['printf -v F "%s/%s" src a; touch "$F"', "touch src/a"],
  ["touch a\r\ntouch b\r\n", "touch a; touch b"],
  ["\ufefftouch a # touch b", "touch a"],
]);

testEffects("control flow", [
  ["for f in a b; do touch $f; done", "touch a; touch b"],
  ["for f in a b; do [ $f = a ] && continue; touch $f; done", "touch b"],
  ["[ -f missing ] && rm a", ""],
  ["touch new; [ -f new ] && rm a", "touch new; remove a"],
  ["if grep -q x a; then touch b; else touch c; fi", "touch b; touch c"],
  ["if grep -q x a; then D=src; else D=docs; fi; touch $D/a", "touch src/a; touch docs/a"],
  ["case a.js in *.ts) touch t ;; *.js) touch j ;; *) touch o ;; esac", "touch j"],
  ["true || rm a; false && rm b; exit; rm c", ""],
  ["a=(x y z); for ((i = 1; i < ${#a[@]}; i++)); do touch ${a[i]}; done", "touch y; touch z"],
  ["i=0; while [ $i -lt 3 ]; do touch f$i; i=$((i + 1)); done", "touch f0; touch f1; touch f2"],
  ["i=0; while grep -q a b; do touch src/f$i; ((i += 1)); done", "touch src/f0; maybe src"],
  ["for ((i = 0; i < 1000; i++)); do [ $i = 999 ] && touch a; done", "touch a"],
  ["while true; do touch a; done", "touch a"],
  ["printf 'a\\nb\\n' | while read -r f; do rm $f; done", "remove a; remove b"],
  ['while IFS=: read -r from to; do cp "$from" "$to"; done <<< "a:b"', "write b"],
  ['f() { rm "$1"; }', ""],
  ['f() { local d=$1; touch "$d/a"; }; d=docs; f src; touch $d/b', "touch src/a; touch docs/b"],
  ["f() { cd src; }; f; touch a", "touch src/a"],
  ["trap 'rm a' EXIT; cd src", "remove src/a"],
  ["eval 'cd src'; touch a", "touch src/a"],
]);

testEffects("redirections", [
  ["echo > a; echo >> b; ls 2> c; ls &> d; exec 3<> e", "write a; write b; write c; write d; write e"],
  ["ls > /dev/null 2>&1 < a >&2 3>&-", ""],
  ["echo > shared.json", "write ~/theirs/config/settings.json"],
  ["rm shared.json; echo > shared.json", "remove shared.json; write shared.json"],
  ["ln -s ../theirs t && touch t/a", "write t; touch ~/theirs/a"],
  ["cat <<'EOF'\n$(rm a)\nEOF", ""],
  ["cat <<EOF\n$(rm a)\nEOF", "remove a"],
  ["diff <(rm a) >(cat > b)", "remove a; write b"],
  ["bash <<EOF\nrm a\nEOF", "remove a"],
  ["jq -r .x ../theirs/a | sh", "maybe .; maybe ~/theirs/a"],
  ["echo 'rm a' | sh", "remove a"],
  ["echo 'rm a' > s && chmod +x s && ./s", "write s; touch s; remove a"],
  ["echo 'rm $1' > s.sh && bash s.sh a", "write s.sh; remove a"],
]);

testEffects("what cannot be parsed", [
  ["ls ../theirs/src (", "maybe .; maybe ~/theirs/src"],
  ["git reset --hard\nif then", "discard ALL unstaged+staged; maybe ."],
]);

testEffects("PowerShell", [
  ["Get-ChildItem ..\\theirs | Select-Object Name", ""],
  ["cd ..\\theirs; git reset --hard", "discard ALL unstaged+staged in ~/theirs"],
  ["Remove-Item ..\\theirs\\notes.txt", "maybe .; maybe ~/theirs/notes.txt"],
  ["project-lock check .", "own check ."],
], { dialect: "powershell" });

testEffects("the readOnly setting", [
  ["mytool --out a", ""],
  ["just status", ""],
  ["timeout 5 just status -v", ""],
  ["just build", "maybe ."],
  ["mytool > a", "write a"],
], { readOnly: ["mytool", " just  status"] });
