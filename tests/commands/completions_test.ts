import { works } from "../locks/support.ts";
import { hasTmux, Terminal } from "./terminal.ts";

const SHELLS = {
  bash: [["--norc"], 'eval "$(project-lock completions bash)"'],
  zsh: [["-f"], 'autoload compinit; compinit -u -D; eval "$(project-lock completions zsh)"'],
  fish: [["--no-config", "--private"], "project-lock completions fish | source"],
};

const COMPLETIONS = [
  ["acq", "acquire"],
  ["acquire --dur", "acquire --duration"],
  ["acquire --strategy wor", "acquire --strategy worktree"],
  ["check sr", "check src/"],
  ["worktree --from sr", "worktree --from src/"],
  ["install gem", "install gemini"],
];

for (const [shell, [flags, load]] of Object.entries(SHELLS)) {
  Deno.test(`Tab completes commands, options, values and paths in ${shell}`, {
    ignore: !hasTmux || !works(shell, "--version"),
  }, async () => {
    using world = new Terminal();
    // Otherwise fish starts a background job that reads every manual page.
    Deno.mkdirSync(world.path(".cache/fish/generated_completions"), { recursive: true });
    await using _shell = await world.open([shell, ...flags], 200);
    await world.type(`${load}; echo loaded''!`, "Enter");
    await world.showing(/loaded!/);
    for (const [typed, completed] of COMPLETIONS) {
      await world.type("C-u", `project-lock ${typed}`, "Tab", "@");
      await world.showing(new RegExp(`project-lock ${completed}[ =]?@`));
    }
  });
}
