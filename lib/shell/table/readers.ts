/** The table: what only reads. @module */

/** Programs that write nothing but their output, whatever their arguments. */
export const READERS = "ls cat echo pwd head tail wc grep egrep fgrep rg ag ack diff cmp comm jq cut tr nl od tac " +
  "rev fold fmt paste join column expand unexpand pr look strings hexdump more bat batcat zcat zgrep zless " +
  "bzcat xzcat zstdcat zipinfo file stat du df realpath readlink dirname basename which whereis type whoami id " +
  "groups hostname uname date cal uptime free ps pgrep pstree top htop lsof fuser ss netstat ip ifconfig nproc " +
  "arch getconf getent locale printenv tty stty tput clear reset sleep wait kill pkill killall jobs fg bg disown " +
  "dirs history hash help times ulimit umask unalias compgen complete caller seq yes expr bc dc factor numfmt " +
  "md5sum md5 sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum base32 uuidgen man info " +
  "whatis apropos tldr ping dig host nslookup traceroute whois nc eza exa lsd dust ncdu duf tokei scc colordiff " +
  "diff3 diffstat delta difft nm objdump readelf ldd otool size c++filt addr2line lsblk lscpu lsattr getfacl " +
  "namei findmnt locate mdfind sw_vers lsb_release vmstat iostat w who last dmesg journalctl sync tsort envsubst " +
  "pbcopy pbpaste xclip xsel wl-copy open xdg-open code say notify-send logger identify ffprobe pdfinfo " +
  "mediainfo gron fzf glow tig inotifywait nvidia-smi pg_isready redis-cli mysql mongosh ssh ssh-add " +
  "ssh-agent ssh-keyscan systemctl service launchctl brew apt-cache dnf yum apk pacman " +
  "deactivate shellcheck hadolint actionlint yamllint pycodestyle pyflakes " +
  "pyright vulture csvlook csvstat csvcut pydoc http.server site sysconfig platform timeit tokenize ast dis " +
  "calendar uuid getopt mountpoint pathchk ptx basenc users logname hostid dircolors dir vdir zdiff zcmp zegrep " +
  "xzgrep bzgrep zipgrep funzip rgrep col colrm hd lslocks pidof pwdx ncal tabs javap perldoc pod2text json_pp " +
  "dpkg-query pkg-config gpgv enable bind test true false pv ts b3sum xxhsum jless fx jo htmlq pup xq tomlq hexyl " +
  "wdiff lz4cat zstdgrep zfgrep xzdiff bzdiff ugrep pcregrep pcre2grep chardetect isutf8 datamash csvjson csvgrep " +
  "csvsort in2csv lynx w3m getfattr getcap pmap pidstat mpstat sysctl mdls crontab pipdeptree pydocstyle tabnanny " +
  "radon lizard vale jshint htmlhint luacheck staticcheck cppcheck depcheck onefetch git-sizer";

/** Subcommands that change nothing, or only add objects, notes and caches that no checkout sees. */
export const GIT_READERS =
  "status log diff show blame annotate grep shortlog describe rev-parse rev-list ls-files ls-tree " +
  "ls-remote cat-file for-each-ref show-ref show-branch merge-base merge-tree name-rev cherry range-diff diff-tree " +
  "diff-index diff-files difftool whatchanged check-ignore check-attr check-mailmap check-ref-format count-objects " +
  "fsck verify-commit verify-tag verify-pack var version help hash-object write-tree commit-tree mktree mktag " +
  "patch-id stripspace fast-export request-pull notes pack-refs commit-graph multi-pack-index rerere credential " +
  "show-index column get-tar-commit-id fmt-merge-msg send-email pack-objects unpack-objects prune-packed backfill " +
  "last-modified repo";
