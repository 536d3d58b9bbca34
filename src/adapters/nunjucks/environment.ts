// A Nunjucks environment that reads no files itself, and whose filters do not hide a missing value.
import nunjucks from "nunjucks";
import { getOwn } from "../../core/json.js";

type Filter = (...args: unknown[]) => unknown;
export type Callback = (error: unknown, result?: unknown) => void;

interface EnvironmentHooks {
  /** Gives the template that an `include`, `extends` or `import` names. */
  include(name: string, from: string | undefined, ignoreMissing: boolean): nunjucks.Template;
  refuseFilter(name: string, known: readonly string[]): never;
}

/** These filters exist to look at a value that may be undefined. */
const DEFAULT_FILTERS = ["default", "d"];

/** Most filters turn `undefined` into "", which would hide it from the check on printed values. */
function passingUndefined(filter: Filter): Filter {
  return function (this: unknown, value, ...rest) {
    return value === undefined ? undefined : filter.call(this, value, ...rest);
  };
}

export function createEnvironment(hooks: EnvironmentHooks): nunjucks.Environment {
  // The empty list of loaders keeps Nunjucks from reading ./views.
  const environment = new nunjucks.Environment([], {
    autoescape: false,
    throwOnUndefined: true,
    dev: true,
  });
  const { filters } = environment as unknown as { filters: Record<string, Filter> };
  // With a random choice, the request would differ from its preview.
  delete filters.random;
  for (const [name, filter] of Object.entries(filters))
    if (!DEFAULT_FILTERS.includes(name)) environment.addFilter(name, passingUndefined(filter));

  return Object.assign(environment, {
    // Nunjucks' own lookup can leave the root folder, and throws an included file's syntax error
    // outside the render.
    getTemplate(
      name: unknown,
      _eager: boolean,
      from: string | null,
      ignoreMissing: boolean,
      done: Callback,
    ) {
      done(null, hooks.include(String(name), from ?? undefined, ignoreMissing));
    },
    // Nunjucks' own error for an unknown filter has no line.
    getFilter: (name: string) =>
      getOwn(filters, name) ?? hooks.refuseFilter(name, Object.keys(filters)),
  });
}
