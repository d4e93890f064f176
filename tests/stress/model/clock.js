// Preloaded into the hook and the CLI: the clock has jumped, and each file bears the time that it showed then.
const jumps = JSON.parse(Deno.env.get("CLOCK_JUMPS") ?? "[]");
const shown = (time) => jumps.reduce((sum, { at, by }) => time >= at ? sum + by : sum, time);

const { now } = Date;
Date.now = () => shown(now());
for (const name of ["statSync", "lstatSync"]) {
  const stat = Deno[name];
  Deno[name] = (path) => {
    const info = stat(path);
    for (const key of ["mtime", "ctime", "birthtime"]) info[key] &&= new Date(shown(info[key].getTime()));
    return info;
  };
}
