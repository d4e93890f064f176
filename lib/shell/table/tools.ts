/** The table: formatters, linters, compilers, build tools and test runners. `entry.ts` gives the notation. @module */

export const TOOLS = `
prettier: --config,--ignore-path,--plugin,--parser,--log-level,--tab-width,--print-width,--trailing-comma,
    --end-of-line,--stdin-filepath,--arrow-parens,--prose-wrap,--quote-props,--cache-location=
  -w,--write => rewrite:*
eslint stylelint oxlint markdownlint markdownlint-cli2 standard xo tslint: -c,--config,--ext,--rule,--ignore-path,
    --ignore-pattern,-f,--format,--max-warnings,--parser,--plugin= write:-o,--output-file
  --fix => rewrite:*|.
  --cache,--init => maybe:.
biome: --config-path,--reporter=
  format,lint,check --write,--fix,--apply,--apply-unsafe => rewrite:*|.
  init,migrate => build:.
dprint taplo buf:
  fmt,format !--check,-d,--diff => rewrite:*|.
  generate,init => build:.
black isort mdformat djlint: -l,--line-length,-t,--target-version,--config,--exclude,--extend-exclude,--include,
    --profile,--settings-path,--skip=
  --check,--check-only,--diff,-c,--code,--stdout,--show-config,--show-files =>
  => rewrite:*
ruff: --config,--select,--ignore,--extend-select,--exclude,--line-length,--target-version,--output-format=
    write:-o,--output-file
  --show-files,--show-settings =>
  format !--check,--diff -n,--no-cache => rewrite:*|.
  format !--check,--diff => rewrite:*|. maybe:--cache-dir|.
  check --fix,--fix-only,--add-noqa !--diff -n,--no-cache => rewrite:*|.
  check --fix,--fix-only,--add-noqa !--diff => rewrite:*|. maybe:--cache-dir|.
  check,format,clean !-n,--no-cache !$RUFF_NO_CACHE !$RUFF_CACHE_DIR => maybe:--cache-dir|.
autopep8 yapf autoflake docformatter clang-format swift-format google-java-format fourmolu ormolu nixpkgs-fmt: --style,
    --max-line-length,--exclude=
  -i,--in-place,--replace !--dry-run,-n => rewrite:found
gofmt goimports gofumpt shfmt golines: words -i,-ln,-r,-local=
  -w,--write => rewrite:*
codespell typos misspell: -S,--skip,-L,-I=
  -w,--write-changes => rewrite:*|.
rustfmt stylua pyupgrade scalafmt nixfmt alejandra yamlfmt swiftformat sort-package-json: --edition,--config,
    --config-path=
  --check,--test,--lint,-c =>
  => rewrite:found|.
rubocop standardrb swiftlint clang-tidy golangci-lint semgrep knip: -c,--config,--only,--except,-p,-f,--format=
  -a,-A,--autocorrect,--auto-correct,--autocorrect-all,--fix,--autofix => rewrite:found|.
ktlint:
  -F,--format => rewrite:found|.
sqlfluff php-cs-fixer:
  fix,format !--dry-run => rewrite:found|.
jscodeshift: -t,--transform=
  !-d,--dry => rewrite:*
2to3:
  -w,--write => rewrite:*
mypy: --config-file,-p,-m= maybe:--cache-dir|.
bandit: write:-o,--output
lint-staged: cd:--cwd
  --no-stash => maybe:.
  => shelve:. maybe:.
pre-commit prek: -c,--config=
  run -a,--all-files => rewrite:.
  run --files => rewrite:found
  run => shelve:. maybe:.
  install,uninstall,autoupdate => maybe:.
husky lefthook: maybe:.
tsc vue-tsc tsgo: words --target,--module,--lib,--rootDir=
  --noEmit,-v,--showConfig,--listFilesOnly =>
  --outDir,--outFile => build:--outDir write:--outFile
  => beside:-p,--project|found|.
esbuild: write:--outfile build:--outdir
babel swc terser uglifyjs postcss tailwindcss lessc: -i= write:-o,--out-file,--output build:-d,--out-dir,--dir
sass: -s,--style,-I,--load-path= write:2
vite next nuxt astro webpack rollup parcel tsup ng svelte-kit gatsby eleventy hugo jekyll mkdocs storybook:
    -c,--config,--mode,--port,--base,--target,--configuration,--logLevel=
  build -o,--outDir,--out-dir,--output-path,--site-dir,--destination =>
    build:-o,--outDir,--out-dir,--output-path,--site-dir,--destination
  build,new => build:1|.
  => unknown:.
sphinx-build: -b,--builder,-M,-c,-d,-D,-j,--jobs,-t= build:2
jest vitest mocha ava playwright cypress rspec phpunit tox nox: -c,--config,-t,-g,--grep,-e= cd:--root,--rootDir
  --listTests,--list,--showConfig =>
  list =>
  => unknown:.
pytest py.test doctest: -k,-m,-p,-c,-n,-o,-W,--ignore,--deselect,--tb= write:--junitxml,--junit-xml,--html
    maybe:--basetemp,--rootdir
  => maybe:found|.
unittest: -k,-p,-t= maybe:-s,--start-directory|found|.
coverage: ordered
  report =>
  => unknown:.
py_compile compileall: -x,-j=
  !$PYTHONPYCACHEPREFIX => beside:*|.
make gmake: -f,--file,--makefile,-I,-o,-W= cd:-C,--directory
  -n,--dry-run,--just-print,--recon,-q,--question,-v =>
  => maybe:. assigned:*
just task mage rake: -f,--justfile,-t,--taskfile= cd:-d,--working-directory,--dir,-C
  -l,--list,--list-all,--summary,--show,--dump,-n,--dry-run,--dry,-T,--tasks =>
  => maybe:. maybe:-f,--justfile
ninja ctest: -j,-f,-R= cd:-C,--test-dir
  -n,-N,-t !clean,cleandead =>
  => maybe:.
cmake: -S,-G,-D,--target,--config,-j,--preset=
  -E copy,copy_if_different,copy_directory => copy:*
  -E make_directory => mkdir:*
  -E rm,remove,remove_directory => purge:*
  -E touch => touch:*
  -E rename,tar,env,chdir,time,create_symlink,create_hardlink => maybe:.
  -E,-N =>
  -P => maybe:.
  --install => build:--prefix
  => build:-B,--build|.
meson: -D,--buildtype,--prefix,--backend,--cross-file,--native-file= cd:-C
  setup => build:1|.
  => maybe:.
gradle gradlew mvn mvnw sbt ant bazel bazelisk buck2 xcodebuild lein zig: cd:-p,--project-dir
  -v,-version =>
  query,cquery,info,version,help =>
  => maybe:-f,--file|.
gcc cc g++ c++ clang clang++ gfortran as ld nvcc: words -I,-L,-D,-include,-isystem,-x= write:-MF
  -o => write:-o
  -E,-M,-MM,-fsyntax-only,-dumpversion,-dumpmachine =>
  * => build:.
rustc: --edition,-C,-L,--crate-type,--target=
  -V,--print,--explain =>
  -o => write:-o
  => build:--out-dir|.
javac kotlinc scalac: words -cp,-classpath,-sourcepath,--release=
  -d => build:-d
  => beside:*
java: words ordered
  -version =>
  => unknown:.
jar:
  cf,cvf,cfm,cfe,uf => write:1
  xf,xvf => unpack:.
  -c,--create,-u,--update => write:-f,--file
  -x,--extract => unpack:.
ar:
  t,tv,p =>
  x,xv => unpack:.
  * => write:1
strip ranlib: write:-o|*
objcopy: -O,-I,-j,-R= write:last
protoc: -I,--proto_path= build:--go_out,--python_out,--js_out,--java_out,--cpp_out,--go-grpc_out,--ts_out|.
pdflatex xelatex latexmk: words build:-output-directory,-outdir|.
jupyter:
  nbconvert --inplace => write:found
  nbconvert !--stdout => beside:--output-dir|found
  lab,notebook,execute => maybe:.
`;
