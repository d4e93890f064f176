import assert from "node:assert/strict";
import { readGitConfig } from "../../lib/checkout/config.ts";
import { checkoutAt } from "../../lib/checkout/repository.ts";
import { World } from "../support/world.ts";

/** Each text sets `alias.x`, or tries to, in the repository's own config. */
const TEXTS = {
  "any letter case": "[ALIAS]\n\tX = reset --hard\n",
  "CRLF and comments": "[alias] ; a\r\n# x = no\r\nx = reset --hard # b\r\n",
  "quotes and escapes": '[alias]\nx = "!a \\"b\\" ; c" \\t d\n',
  "a continued line": "[alias]\nx = reset \\\n  --hard\n",
  "a value on the section's line": "[alias] x = status\n",
  "a later value": "[alias]\nx = one\nx = two\n",
  "an include": "[alias]\nx = own\n[include]\npath = ~/more\n",
  "an include for this directory": '[alias]\nx = own\n[includeIf "gitdir:app/"]\npath = ../../more\n',
  "an include for another directory": '[alias]\nx = own\n[includeIf "gitdir:other/"]\npath = ../../more\n',
  "an include for this branch": '[alias]\nx = own\n[includeIf "onbranch:ma*"]\npath = ~/more\n',
};

for (const [name, text] of Object.entries(TEXTS)) {
  Deno.test(`readGitConfig() agrees with Git on ${name}`, () => {
    using world = new World();
    const root = world.repository();
    world.write("more", "\ufeff[alias]\nx = included\n");
    world.write("app/.git/config", world.read("app/.git/config") + text);
    const config = readGitConfig(checkoutAt(root), (name) => world.env[name]);
    assert.equal(config.get("alias.x"), world.git(root, "config", "alias.x"));
  });
}
