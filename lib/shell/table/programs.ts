export const READERS = "ls cat echo printf grep rg head tail wc pwd diff jq";
export const PROGRAMS = `
rm:
  -r,-R,--recursive => purge:*
  => remove:*
unlink rmdir: remove:*
mkdir: -m,--mode= mkdir:*
touch: -r,--reference,-d,--date,-t= touch:*
chmod chown chgrp: mode:.
tee: write:*
npx: ordered -p,--package=
  => run:*
deno: -c,--config=
  run => run:*
  => maybe:.
`;
