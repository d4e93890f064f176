/** The table: package managers. `entry.ts` gives the notation. @module */

export const PACKAGE_MANAGERS = `
npm: --loglevel,--registry,--cache,--tag,--omit,--location= cd:--prefix,-C
  exec,x => sh:-c,--call run:*
  -g,--global,--dry-run =>
  !* =>
  pkg set,delete,fix => write:package.json
  config,c set,delete --location => write:.npmrc
  audit fix => build:.
  version * !--no-git-tag-version,--git-tag-version => write:package.json build:. git:tag+v
  version * => write:package.json build:.
  run,run-script * -w,--workspace,--workspaces => maybe:-w,--workspace maybe:.
  run,run-script => script:*
  test,t,start,stop,restart -w,--workspace,--workspaces => maybe:-w,--workspace maybe:.
  test,t => script:test
  start => script:start
  install,i,in,add,ci,uninstall,remove,rm,un,update,up,upgrade,dedupe,prune,rebuild,link,unlink,shrinkwrap => build:.
  pack => build:--pack-destination|.
  init,create => build:.
  ls,list,ll,la,view,v,info,show,outdated,audit,explain,why,search,docs,repo,bugs,fund,help,config,c,get,set,root,
    prefix,bin,whoami,ping,doctor,cache,pkg,version,query,diff,sbom,login,logout,token,owner,dist-tag,access,
    find-dupes,help-search,profile,org,team,deprecate,completion =>
  => maybe:.
pnpm yarn bun: --filter,-F,--reporter,--registry= cd:-C,--dir,--cwd,--prefix
  exec,dlx,x => run:*
  -g,--global,--dry-run,-v =>
  audit --fix => build:.
  !* => build:.
  install,i,add,ci,remove,rm,uninstall,update,up,upgrade,dedupe,prune,rebuild,link,unlink,import,init,create,pack =>
    build:.
  ls,list,ll,why,info,view,outdated,audit,licenses,config,root,bin,store,cache,global,whoami,help,pm,npm =>
  workspaces list,info =>
  --filter,-F,-r,--recursive => maybe:.
  workspace,workspaces,publish,version,patch,deploy => maybe:.
  run => script:*
  => script:*
npx bunx pnpx uvx corepack: ordered -p,--package,--from,--with,--python,--prefix= sh:-c,--call
  enable,disable,prepare =>
  => run:*
deno: -c,--config,--ext,--ignore= cd:--cwd
  fmt --check =>
  fmt => rewrite:*|.
  lint --fix => rewrite:*|.
  compile,bundle,doc -o,--output,--outdir => rewrite:-o,--output,--outdir
  lint,check,info,doc,types,help,completions,outdated !-u,--update =>
  -V,-g,--global,--dry-run =>
  install,add,remove,update,outdated,init => build:.
  task !* =>
  => maybe:.
pip: -r,--requirement,-c,-i,--index-url,--extra-index-url,-f,--find-links=
  --dry-run =>
  install -t,--target,--prefix,--root => build:-t,--target,--prefix,--root
  install,uninstall => environment:. maybe:-e,--editable project:found
  download,wheel => build:-d,--dest,-w,--wheel-dir|.
pipx: ordered --spec=
  run => run:*
uv: -p,--python,--with,--extra,--group,--package,--env-file,-r= cd:--directory
  run --no-sync,--no-project => run:*
  run => maybe:--project|. run:*
  tool run => run:*
  --dry-run,--check,-V =>
  pip compile => write:-o,--output-file
  pip install,uninstall,sync => build:--target|.
  venv,init => build:1|.
  export => write:-o,--output-file
  sync,add,remove,lock,build => build:--project|.
  pip,tree,tool,python,cache,self,help =>
  => maybe:.
poetry pdm pipenv hatch rye pixi: cd:-C,--directory
  run => run:*
  --dry-run =>
  env info,list,show =>
  show,list,check,graph,search,about,config,info,version !* =>
  show,search =>
  export => write:-o,--output
  install,add,remove,update,lock,sync,build,init => build:.
  new => build:1
  => maybe:.
conda mamba micromamba: -n,--name=
  run => cd:--cwd run:*
  create,install,update,remove => build:-p,--prefix
venv virtualenv: -p,--python,--prompt= build:*
pip-compile: write:-o,--output-file|requirements.txt
bundle bundler:
  exec => run:*
  list,show,info,outdated,check,platform,env,version,-v =>
  => build:.
gem:
  build,unpack,fetch => build:.
composer: cd:-d,--working-dir
  show,info,outdated,validate,why,depends,licenses,audit,diagnose,search,global =>
  install,update,require,remove,dump-autoload => build:.
  => maybe:.
cargo: dashes -p,--package,--features,-F,--bin,--target,-j,-Z,--profile= cd:-C
  fmt --check =>
  -V,--list =>
  tree,metadata,search,version,help,locate-project,pkgid,verify-project,login,info,audit,outdated,uninstall =>
  new,init => build:1|.
  install => maybe:--path build:--root
  fmt,fix !--manifest-path => rewrite:.
  clippy --fix !--manifest-path => rewrite:.
  add,remove,rm,update,vendor,generate-lockfile => beside:--manifest-path|.
  build,b,check,c,clippy,doc,clean,package => beside:--target-dir|--manifest-path|.
  => maybe:--manifest-path|. maybe:--target-dir
go: words -run,-tags,-ldflags,-p,-count,-timeout,-bench= cd:-C write:-o,-coverprofile,-cpuprofile,-memprofile
  fmt,fix => rewrite:*|.
  mod graph,why,verify,download =>
  mod,get,work => build:.
  build !-o => maybe:.
  build,vet,list,env,version,doc,help,install =>
  => maybe:.
pod carthage mix rebar3 stack cabal opam dart flutter swift dotnet: cd:--package-path
  format !--verify-no-changes,--output => rewrite:found|.
  list,outdated,doctor,devices,analyze,help =>
  --info,--list-sdks =>
  => maybe:found|. maybe:-o,--output,--project
lerna nx turbo rush: cd:--cwd
  ls,list,show,graph,info =>
  => maybe:.
`;
