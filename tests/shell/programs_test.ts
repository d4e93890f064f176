import assert from "node:assert/strict";
import { modelInTable } from "../../lib/shell/table/entry.ts";
import { PACKAGE_MANAGERS } from "../../lib/shell/table/packages.ts";
import { READERS } from "../../lib/shell/table/readers.ts";
import { SYSTEM } from "../../lib/shell/table/system.ts";
import { TOOLS } from "../../lib/shell/table/tools.ts";
import { VERBS } from "../../lib/shell/table/verbs.ts";
import { PROJECT, World } from "../support/world.ts";
import { effectsOf, testEffects } from "./table.ts";

testEffects("files", [
  ["rm a; rm -rf src", "remove a; purge src"],
  ["rm upstream; rm -f src/*.none", "remove upstream; remove src/*.none"],
  ["rm -r upstream/", "purge ~/theirs/src"],
  ["mkdir -p src; rmdir src", "maybe src"],
  ["chmod -x a; chmod -R u+w src", "touch a; build src nested"],
  ["cp README.md docs; cp -t src a b", "write docs/README.md; write src/a; write src/b"],
  ["cp -n notes.txt README.md", ""],
  ["cp -r src new", "build new"],
  ["cp -r src/lib ../theirs/src", "write ~/theirs/src/lib/parse.js"],
  ["cp -r ../scratch/assets/. ..", "write ~/logo.svg"],
  ["mv notes.txt shared.json", "move notes.txt to shared.json; write shared.json"],
  ["mv src lib", "move src to lib; build lib"],
  ["ln -sf a upstream; ln -sfn a upstream", "write ~/theirs/src/a; write upstream"],
  ["ln ../theirs/notes.txt n; echo >> n", "write n; write ~/theirs/notes.txt"],
  ["shopt -s nullglob; for f in *.none *.log; do rm $f; done", "remove debug.log"],
  ["rsync -a --delete config/ data/", "purge data/users.csv; write data/settings.json"],
  ["rsync -a --delete host:src/ src/", "sweep src; discard src/* unstaged+untracked"],
  ["rsync -an src/ docs/; rsync -a src host:src; scp a host:", ""],
  ["scp host:logs/a.log docs", "write docs/a.log"],
  ["dd if=a of=b; sort -o c a; uniq a d; truncate -s 0 e", "write b; write c; write d; write e"],
  ["patch -p1 < ../scratch/fix.patch", "write src/index.js"],
]);

testEffects("find and xargs", [
  ["find . -name '*.orig' -delete", "purge src/index.js.orig"],
  ["find . -name '*.none' -delete", ""],
  ["find dist -delete", "purge dist"],
  ["find src -type d -empty -delete; find src -mtime +30 -delete", ""],
  ["find . -name src -prune -o -name 'index.*' -exec rm {} +", "remove node_modules/tiny/index.js"],
  ["find . -maxdepth 1 \\( -name '*.log' -o -name '*.txt' \\) ! -name 'd*' -delete", "purge notes.txt"],
  ["find config -type f -perm 600 -delete", "maybe config"],
  ["find config -type f -execdir cp {} {}.bak \\;", "write config/settings.json.bak"],
  ["find ../theirs/config -type f -print0 | xargs -0 -I{} cp {} .", "write settings.json"],
  ["ls config | sed 's|^|data/|' | xargs touch", "touch data/settings.json"],
  ["ls src | grep orig | xargs -n1 sh -c 'rm src/$0'", "remove src/index.js.orig"],
  ["grep -rl foo src | xargs sed -i s/a/b/", "sweep src"],
  ["rg -l foo | xargs perl -pi -e s/a/b/", "sweep ~ nested", ""],
  ["fd -e js . src -x rm", "sweep src; discard src/*.js,src/*.js/* unstaged+untracked"],
  ["git ls-files -o docs | xargs rm", "sweep docs; discard docs/* unstaged+untracked"],
  ["echo 'a b' | awk '{ print \"mv\", $1, \"docs/\" $2 }' | sh", "move a to docs/b; write docs/b"],
  ["touch $(echo A.B | tr A-Z. a-z_)", "touch a_b"],
  ["grep -rn foo docs | cut -d: -f1 | xargs sed -i s/a/b/", "sweep docs"],
  ["ls -l config/* | awk '{ print $9 }' | xargs touch", "touch config/settings.json"],
  ["find upstream -name '*.orig' -delete", ""],
  ["find -H upstream -name '*.orig' -delete", "purge ~/theirs/src/index.js.orig"],
  ["ls src | grep -v -e '\\.js$' -e lib | xargs touch", "touch index.js.orig"],
  ["ls src | grep -oE '^u[a-z]+' | xargs touch", "touch util"],
  [
    "ls src | sed -n '/orig/d; s/\\(.*\\)\\.js/docs\\/\\1.md/p' | xargs touch",
    "touch docs/index.md; touch docs/util.md",
  ],
  ["ls src | sed '1!G' | xargs touch", "maybe ."],
  ["ls src | awk -F. '/orig/ { print $NF }' | xargs touch", "touch orig"],
  ["xargs -a <(ls config) touch; source <(echo A=b); touch $A", "touch settings.json; touch b"],
  ["parallel cp {} docs/{/.}.md ::: src/a.js", "write docs/a.md"],
]);

testEffects("editors", [
  ["sed -i.bak s/a/b/ a; sed -i '' -e s/a/b/ b; sed -ni p c", "write a; write b; write c"],
  ["sed -i '' a", "write a"],
  ["sed -i s/a/b/ shared.json", "write shared.json"],
  ["sed -n '/new x/w out' a; sed 's/a/w b/' a", "write out"],
  ["awk '$1 > 2 { print ($2 > 3) }' a; awk '/a|b/ { print }' a", ""],
  ["awk -v d=docs '{ print > (d \"/x\") }' a; awk -i inplace 1 b", "write docs/x; write b"],
  ["awk '{ system(\"rm a\") }' b", "remove a"],
  [
    `awk '{ print > (ENVIRON["THEIRS"] "/a"); f = sprintf("docs/%s.md", $1); print > f }'`,
    "write ~/theirs/a; maybe docs",
  ],
  [`awk 'BEGIN { "rm a" | getline }'`, "remove a"],
  ["sqlite3 'file:a?mode=ro' .dump; sqlite3 file:src/b .tables", "write src/b"],
  ["printf '1d\\nw\\nq\\n' | ed -s a; echo 1p | ed -s b; vim -es +%s/a/b/ +wq c", "write a; write c"],
  ["sqlite3 notes.txt 'select 1'; sqlite3 debug.log 'drop table t'", "write debug.log"],
]);

testEffects("archives and downloads", [
  ["tar czf a.tgz -C ../theirs src; tar tf a.tgz; tar -xOf a.tgz", "write a.tgz"],
  ["tar -xf a.tgz -C docs; unzip -o a.zip -d src; unzip -l a.zip", "sweep docs; sweep src"],
  ["tar xf a.tgz --one-top-level=docs; apt-get install x; dpkg -x a.deb src", "sweep docs; sweep src"],
  ["zip -r a.zip ../theirs -x '*.log'", "write a.zip"],
  ["gzip a; gunzip -k b.gz; gzip -c c; zstd d", "write a.gz; remove a; write b; write d.zst"],
  ["curl -sSLo a https://example.invalid/x; curl -O https://example.invalid/b?c", "write a; write b"],
  ["wget -qO- https://example.invalid; wget -P docs https://example.invalid/a", "write docs/a"],
]);

testEffects("wrappers", [
  ["sudo -u x env A=1 timeout -s KILL 5 nice -n 5 rm a", "remove a"],
  [
    "strace -f rm a; /usr/bin/time -p rm b; caffeinate -i rm c; pyenv exec rm d",
    "remove a; remove b; remove c; remove d",
  ],
  ["env -C src touch a; touch b", "touch src/a; touch b"],
  ["bash -euo pipefail -c 'rm \"$1\"' _ a", "remove a"],
  ["flock notes.txt grep -c a b; /usr/bin/time -o t ls", "write t"],
  ["/bin/rm a; gsed -i s/a/b/ b; python3.12 -m black c", "remove a; write b; write c"],
  ["../theirs/scripts/build.sh", "write ~/theirs/dist/bundle.js"],
  ["docker run -v $PWD/src:/a -v ~/theirs:/b:ro -v cache:/c image", "maybe src"],
]);

testEffects("developer tools", [
  ["prettier --write src a.md; prettier --check .", "sweep src; write a.md"],
  ["npx -y prettier@3 -w 'src/**/*.js'", "sweep src"],
  ["pnpm exec eslint --fix; pnpm eslint src", "sweep ."],
  ["gofmt -l .; cargo fmt -- --check; tsc --noEmit; black --diff .; make -n", ""],
  ["ruff format ../theirs/tools", "sweep ~/theirs/tools; maybe ."],
  ["RUFF_NO_CACHE=true ruff check; rubocop --format json; magick identify a; ffmpeg -i a; ninja -t targets", ""],
  ["ninja -C src -t clean; flake8 --output-file a", "maybe src; write a"],
  ["node --test test", ""],
  ["node --test", "maybe ."],
  ["go fmt ./...", "sweep ."],
  ["npm ci; npm i -g x; npm outdated", "build ."],
  ["npm run clean; npm run lint", "purge dist", "mine/src"],
  ["npm run missing", ""],
  ["npm pkg set scripts.new=x && npm run new", "write package.json; maybe ."],
  ["yarn --cwd ../theirs", "build ~/theirs"],
  ["cargo build --manifest-path ../theirs/Cargo.toml", "build ~/theirs"],
  ["pip install requests; ../theirs/.venv/bin/python -m pip install x", "build ~/theirs/.venv"],
  ["cargo new --vcs none --lib a; uv venv --prompt x b; poetry new --name x c", "build a; build b; build c"],
  ["cargo new --unheard-of x ../theirs/a", "build x; build ~/theirs/a"],
  ["npm create vite@latest a -- --template react; npx create-next-app b; deno init c", "build a; build b; build c"],
  [
    "sass --style compressed a b; meson setup --buildtype release c; vite build --base /x/",
    "write b; build c; build .",
  ],
  ["gcc -Wall -fno-common -o a ../theirs/a.c", "write a"],
  ["make -C src install DESTDIR=../docs", "maybe src; maybe docs"],
]);

testEffects("one-liners", [
  ["python3 -c \"import json; print(json.load(open('a')))\"", ""],
  ["python3 -c \"s = 'a'.replace('a', 'b'); [1].remove(1); print('open(a, w)')\"", ""],
  [
    "python3 -c \"import os; d = 'src'; open(os.path.join(d, 'a'), mode='a'); open(f'{d}/b', 'w')\"",
    "write src/a; write src/b",
  ],
  ["python3 -c \"from pathlib import Path; (Path.home() / 'a').unlink()\"", "remove ~/a"],
  ["python3 -c \"from pathlib import Path\nfor p in Path('src').rglob('*'): p.write_text('')\"", "sweep src"],
  ["python3 -c \"import subprocess; subprocess.run(['git', 'gc'], cwd='../theirs')\"", "shared refs in ~/theirs"],
  ["python3 -c \"def f(p): open(p, 'w')\nf('../theirs/a')\"", "write ~/theirs/a"],
  ["python3 -c \"def f(p): open(p, 'w')\npool.submit(f, '../theirs/a')\"", "maybe .; maybe ~/theirs/a"],
  [`python3 -c "def f(a: str, b='c'): shutil.copy(a, b)\nf('../theirs/a'); f('x', b='d')"`, "write c; write d"],
  [`node -e "function save(p) { fs.writeFileSync(p, read('../theirs/a')) }; save('a')"`, "write a"],
  [`python3 -c "a, b = '../theirs/a', 'b'; shutil.copy(a, b)"`, "write b"],
  [`python3 -c "a, b = sys.argv[1:]; shutil.copy(a, b)" a ../theirs/b`, "write ~/theirs/b"],
  [`node -e "const [, a, b] = process.argv; fs.copyFileSync(a, b)" ../theirs/a b`, "write b"],
  [`d=$(node -p "path.resolve('docs')"); cd ..; touch $d/a`, "touch docs/a"],
  [
    `touch $(python3 -c "print(os.path.expanduser('~/a'))") $(python3 -c "print('a'); print('b')")`,
    "touch ~/a; maybe .",
  ],
  ["python3 -c \"with (Path('src') / 'a').open('w') as f: pass\"", "write src/a"],
  ["python3 -c \"import subprocess as sp; sp.run('rm a', shell=True)\"", "remove a"],
  ["python3 -c \"with TemporaryDirectory() as d: open(d + '/a', 'w')\"", "maybe ~/scratch/tmp"],
  ["echo 'print(1)' > s.py; python3 s.py", "write s.py"],
  ["echo 'open(sys.argv[1], \"w\")' > s.py; python3 s.py ../theirs/a", "write s.py; maybe ~/theirs/a"],
  ["echo 'require(name)' > s.js; node s.js", "write s.js; maybe ."],
  [`python3 -c "list(map(os.remove, ['a', 'b'])); Path('c').replace('d')"`, "remove a; remove b; move c to d; write d"],
  [`python3 -c "tempfile.mkstemp(dir='src'); ZipFile('a').extract('b', 'docs')"`, "maybe src; sweep docs"],
  [`node -e "truncateSync('a'); fs.mkdtempSync('b')"`, "write a; touch b"],
  ["python3 -c 'import tools.report'", "maybe ."],
  ["python3 -c 'import os, django; django.setup()'", "maybe ."],
  [`python3 -c 'import django; print(django.__version__)'; node -p "require('typescript').version"`, ""],
  ["node -e 'import { $ } from \"zx\"; await $`make`'", "maybe ."],
  [`node -e "require(process.cwd() + '/src/util'); require(path.resolve('src/util.js')); Buffer.from('a')"`, ""],
  [`node -e "require(process.cwd() + '/src/index')"`, "maybe ."],
  [`node -e "const require = createRequire(import.meta.url); require('./src/index')"`, "maybe ."],
  [`ruby -e 'require "json"; puts 1'; python3 -c "sqlite3.connect('file:a?mode=ro', uri=True)"`, ""],
  [`ruby -e 'require "rake"; Rake.application.run'`, "maybe ."],
  ["node -e \"fs.rmSync(process.env.THEIRS + '/a', { recursive: true })\"", "purge ~/theirs/a"],
  ["node -e \"require('child_process').execSync('rm a'); /'/.exec('rm b')\"", "remove a"],
  ["node -e 'process.stdout.write(\"a\")'", ""],
  ['deno eval \'Deno.writeTextFileSync("a", "")\'', "write a"],
  ['perl -e \'open my $f, ">", "a"; open(F, ">>b"); unlink "c"\'', "write a; write b; remove c"],
  ["ruby -e 'File.write(\"a\", 1)'; php -r 'unlink(\"b\");'", "write a; remove b"],
]);

testEffects("unknown programs", [
  ["mytool ../theirs/a", "maybe ."],
  ["mytool --output ../theirs/a", "maybe .; maybe ~/theirs/a"],
  ["./install ../theirs/a ../theirs/b", "maybe ."],
  ["mytool --version; mytool version; mytool sub --help; constructor --help", ""],
]);

testEffects("our own commands", [
  ["project-lock wait .", "own wait ."],
  ["npx -y project-lock@1 check $UNSET", "own check "],
  ["/opt/bin/project-lock list", "own list"],
  ["deno run -A --config x /opt/project-lock.js list", "own list"],
  [`deno run -A '${PROJECT}cli.ts' list`, "own list"],
  ["deno run -A cli.ts list", "maybe ."],
  ["project-lock run -- rm a", "own run -- rm a; remove a"],
  ["cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nEOF", "remove src/a"],
]);

const TABLES = [SYSTEM, PACKAGE_MANAGERS, TOOLS];

Deno.test("the table names each program once, and finds it", () => {
  const namesIn = (table) => table.match(/^\S[^:\n]*/gm).flatMap((names) => names.split(" "));
  const all = [...TABLES.flatMap(namesIn), ...READERS.split(" ")];
  assert.deepEqual(all.filter((name, at) => all.indexOf(name) !== at), []);
  assert.deepEqual(TABLES.flatMap(namesIn).filter((name) => !modelInTable(name)), []);
});

Deno.test("the table uses only verbs that exist", () => {
  const known = ["cd", "write", "replace", "touch", "remove", "purge", "rewrite", "unpack", "build", "maybe"];
  const used = new Set(TABLES.flatMap((table) => table.match(/(?<= )\w+(?=:\S)/g)));
  assert.deepEqual([...used].filter((verb) => !known.includes(verb)).sort(), Object.keys(VERBS).sort());
});

Deno.test("a find with too many matches to list is judged by the names it looks for", () => {
  using world = new World();
  const cwd = world.repository();
  for (let n = 0; n < 600; n++) world.write(`app/src/${n}.pyc`, "");
  const effects = effectsOf("find src -name '*.pyc' -delete", "mine", { cwd }).replaceAll(cwd, "app");
  assert.equal(effects, "sweep app/src; discard src/*.pyc,src/*.pyc/* unstaged+untracked in app");
});
