// Compiles a Nunjucks template so that a loop over an undefined name can be refused.
import nunjucks from "nunjucks";

/** Nunjucks exports its compiler, but its types leave it out. */
interface WithCompiler {
  readonly compiler: {
    compile(
      text: string,
      filters: [],
      extensions: [],
      path: string | undefined,
      options: object,
    ): string;
  };
}

/** The start of a compiled loop. A template's text cannot match: its line breaks are escaped. */
const LOOP_START = /\nif\((t_\d+)\) \{\1 = runtime\.fromIterator\(/g;

/** Nunjucks skips a loop over `undefined`. The edited code passes it to `fromIterator` instead. */
export function compileTemplate(
  text: string,
  environment: nunjucks.Environment,
  path?: string,
): nunjucks.Template {
  const code = (nunjucks as unknown as WithCompiler).compiler
    .compile(text, [], [], path, { throwOnUndefined: true })
    .replace(LOOP_START, "\nif($1 || $1 === undefined) {$1 = runtime.fromIterator(");
  const precompiled = { type: "code", obj: new Function(code)() };
  return new nunjucks.Template(precompiled as unknown as string, environment, path, true);
}
