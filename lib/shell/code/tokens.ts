/** Splits code in a scripting language into strings, names and marks, in linear time. @module */

export type Language = "python" | "javascript" | "perl" | "ruby" | "php";

export interface Token {
  readonly kind: "string" | "name" | "mark" | "command";
  readonly text: string;
  /** Finds the expressions that a string has filled in. */
  readonly holes?: RegExp;
}

const quoted = (quote: string) => `${quote}(?:[^${quote}\\\\]+|\\\\.)*${quote}?`;

function patternFor(language: Language): RegExp {
  const comment = language === "javascript" ? "//[^\\n]*|/\\*.*?(?:\\*/|$)" : "(?<!\\$)#[^\\n]*";
  const part = "(?:[^/\\\\\\n]+|\\\\.)*/?", expression = `(?<=(?:^|[(,=~!]|if|unless|split) ?)/${part}`;
  const substitution = "\\b(?:s|tr)(?<d>[/|#!])(?:(?:\\\\.|(?!\\k<d>).)*\\k<d>?){2}";
  const skipped = [comment, ...language === "python" ? [] : [expression], ...language === "perl" ? [substitution] : []];
  const long = language === "python" ? `'''.*?(?:'''|$)|""".*?(?:"""|$)|` : "";
  const string = `(?<prefix>[rbfRBF]{0,2})(?<string>${long}${[..."'\"`"].map(quoted).join("|")})`;
  return new RegExp(`(?<skipped>${skipped.join("|")})|${string}|(?<name>[$@]?\\w+)|[=!<>]=+|=>|::|->|\\S|\\n`, "gs");
}

export function* tokensOf(code: string, language: Language): Generator<Token> {
  for (const match of code.matchAll(patternFor(language))) {
    const { skipped, prefix, string, name } = match.groups!;
    if (string) yield stringToken(string, prefix, language);
    else if (!skipped) yield { kind: name ? "name" : "mark", text: match[0] };
  }
}

function stringToken(source: string, prefix: string, language: Language): Token {
  const [quote] = source, width = source.startsWith(quote.repeat(3)) ? 3 : 1, text = source.slice(width, -width);
  if (language === "python") return { kind: "string", text, ...prefix.includes("f") && { holes: /\{([^{}]*)\}/ } };
  if (language === "javascript") return { kind: "string", text, ...quote === "`" && { holes: /\$\{([^{}]*)\}/ } };
  const holes = language === "ruby" ? /#\{([^{}]*)\}/ : /(\$\w+(?:\{\w+\}|\[\d\])?)/;
  return { kind: quote === "`" ? "command" : "string", text, ...quote !== "'" && { holes } };
}
