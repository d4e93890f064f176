/** The table: file and text tools, wrappers, and clients of other machines. `entry.ts` gives the notation. @module */

export const SYSTEM = `
rm:
  -r,-R,--recursive => purge:*
  => remove:*
rimraf del-cli trash trash-put: purge:*
unlink: remove:*
rmdir: rmdir:*
shred: -n,-s=
  -u,--remove => remove:*
  => write:*
mkdir mkdirp: -m,--mode= mkdir:*
touch: -r,--reference,-d,--date,-t= touch:*
mkfifo mknod: -m= touch:1
link: write:2
chmod chown chgrp chattr chflags: mode:.
setfacl setfattr xattr: -m,-x,-n,-v= touch:found
truncate fallocate: -s,--size,-r,--reference,-l,-o= write:*
sponge nano pico emacs micro: write:*
split: -a,-b,-C,-l,-n,-t,--lines,--bytes,--line-bytes,--number,--suffix-length,--additional-suffix=
  --filter => sh:--filter
  => touch:2|x
csplit: -b,-n,--suffix-format,--digits= touch:-f,--prefix|xx
rename prename:
  -n,--nono,--no-act =>
  => remove:found
dos2unix unix2dos mac2unix:
  -i,--info =>
  -n,--newfile => write:2
  => replace:*
recode: write:2+
sd: -f,--flags,-n=
  -p,--preview =>
  => write:3+
ast-grep sg: -p,--pattern,-r,--rewrite,-l,--lang,-c=
  -U,--update-all => rewrite:found|.
yq dasel:
  -i,--inplace,--in-place => write:found
xmlstarlet:
  -L,--inplace => write:last
mlr:
  -I => write:found
xmllint: words write:-o,--output
tree: -L,-I,-P,-H,-T= write:-o
iconv: -f,-t= write:-o,--output
shuf base64 sdiff cloc psql flake8 pylint gitleaks trivy xsv qsv: write:-o,--output,--out,--output-file,--report-file,
    --report-path
less: write:-O,--log-file
xxd: words -l,-s,-c,-g,-o,-n= write:2
json.tool: --indent= write:2
gzip pigz gunzip unpigz: compress:gz
bzip2 pbzip2 bunzip2: compress:bz2
xz unxz lzma unlzma: compress:xz
zstd unzstd: compress:zst
brotli: compress:br
lz4: compress:lz4
zip: -x,--exclude,-i,--include,-P,--password,-n,-t=
  -sf,--show-files =>
  -m,--move => write:1 purge:2+
  => write:1
unzip: -x,-P=
  -l,-t,-p,-v,-c,-z,-Z =>
  => unpack:-d|.
7z 7za 7zz: -x,-p,-m,-t=
  a,u,d,rn => write:1
  x,e => unpack:-o|.
unrar:
  x,e => unpack:2|.
zipfile tarfile:
  -c,--create => write:1
  -e,--extract => unpack:2|.
cpio: -H= cd:-D,--directory
  -t,--list =>
  -i,--extract => unpack:.
  -p,--pass-through => unpack:1
  => write:-O,-F
apt apt-get:
  download,source => build:.
dpkg dpkg-deb:
  -x,-X,--extract,-R => unpack:2
ditto: unpack:last
aria2c: cd:-d,--dir write:-o,--out build:.
http https xh: write:-o,--output
  -d,--download !-o,--output => build:.
openssl: words write:-out,-keyout
gpg gpg2 age: -r,--recipient,-u,--passphrase,--homedir= write:-o,--output
  !-o,--output -c,--symmetric,-e,--encrypt,-s,--sign,-b,--detach-sign,--clearsign,--dearmor => beside:*
ssh-keygen: -t,-b,-C,-N,-P=
  -l,-y,-F,-e =>
  => write:-f
pandoc dot mmdc asciidoctor: -f,-t,-T,-i,-V,-M,-c= write:-o,--output
convert magick ffmpeg: words -i=
  identify =>
  mogrify => rewrite:found
  => write:last
rsvg-convert inkscape cwebp: write:-o,--output,--export-filename
mogrify optipng jpegoptim oxipng svgo: words rewrite:-o|found
pdftotext: words
  * * => write:last
  => beside:1
pg_dump mysqldump: write:-f,--file,--result-file
ctags etags: write:-f,-o|tags
env cross-env: ordered -u,--unset= cd:-C,--chdir sh:-S,--split-string
  => run:*
sudo doas: ordered -u,--user,-g,--group,-p,-C,-h= cd:-D,--chdir
  => run:*
su runuser fish: sh:-c,--command
unshare prlimit setpriv numactl: ordered
  => run:*
timeout taskset chrt: ordered -s,--signal,-k,--kill-after=
  * => run:*
nice ionice stdbuf xvfb-run: ordered -n,--adjustment,-c,--class,-i,-o,-e,-p,-s=
  => run:*
nohup setsid unbuffer chronic ifne rlwrap busybox shx fakeroot xcrun: ordered
  => run:*
caffeinate sshpass: ordered -t,-w,-p,-f=
  => run:*
time: ordered -f,--format= write:-o,--output
  => run:*
strace ltrace valgrind: ordered -e,-p,-s,-P= write:-o,--output,--log-file
  => run:*
faketime setarch: ordered
  * => run:*
op doppler infisical: -p,-c,--config,--project,--env,--env-file=
  run => run:*
nix-shell: -p= sh:--run,--command
pyenv rbenv nodenv nvm fnm: --using=
  exec => run:*
  local * => maybe:.
rustup:
  run * => run:*
dotenv env-cmd: ordered -e,-f,-v=
  run => run:*
  => run:*
watch: ordered -n,--interval= sh:*
entr: ordered
  -s => sh:*
  => run:*
watchexec: ordered -e,--exts,-w,--watch,-i= sh:*
hyperfine: -w,--warmup,-r,--runs,-n= sh:-p,--prepare write:--export-json,--export-markdown,--export-csv each:*
concurrently: -n,--names,-c,-p= each:*
script: sh:-c,--command write:1|typescript
direnv:
  exec * => run:*
mise asdf:
  exec,x => run:*
  run,use,local => maybe:.
tmux screen: -t,-s,-n,-S= cd:-c
  new,new-session,new-window,split-window,send-keys,send => each:1
docker podman nerdctl docker-compose: -f,--file,-p,--context,-H=
  run,create => mount:-v,--volume,--mount
  cp => copy:*
  save,export,build,buildx => write:-o,--output
  compose up,run,exec,start,restart => maybe:.
  up => maybe:.
kubectl oc: -n,--namespace,-c=
  cp => copy:*
helm:
  create,package,pull,dependency,dep => maybe:.
aws: --profile,--region,--exclude,--include=
  s3 cp,sync,mv !--dryrun => copy:*
gsutil rclone:
  cp,rsync,copy,sync !-n,--dry-run => copy:*
gcloud az:
terraform tofu: words cd:-chdir
  fmt -check =>
  fmt => rewrite:*|.
  validate,show,output,version,providers,graph =>
  => maybe:.
gh glab: -R,--repo,-b,--body,-t,--title,-p,--pattern,-n,--name=
  pr,mr checkout -f,--force => git:switch+--force+-
  pr,mr checkout => git:switch+-
  co => git:switch+-
  pr merge -d,--delete-branch => git:switch+-
  repo clone => build:2|.
  repo sync => git:pull
  run,release download => build:-D,--dir,-O,--output|.
`;
