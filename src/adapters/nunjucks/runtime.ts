/** The functions that a compiled template calls, as far as they are replaced here. */
export interface Runtime {
  contextOrFrameLookup(context: unknown, frame: unknown, name: string): unknown;
  memberLookup(holder: unknown, name: unknown): unknown;
  ensureDefined(value: unknown, line: number, column: number): unknown;
  readonly SafeString: new (text: string) => object;
  readonly original?: Runtime;
}

/** Makes printing an undefined variable an error that names it, and prints maps and lists as JSON. */
export function strictRuntime(
  given: Runtime,
  refuse: (problem: string, line: number, column: number) => never,
): Runtime {
  const original = given.original ?? given;
  /** The last name that had no value, since the last output. */
  let missing: string | undefined;
  let path = "";
  const noted = (value: unknown): unknown => {
    if (value === undefined || value === null) missing = path;
    return value;
  };
  return {
    ...original,
    original,
    contextOrFrameLookup(context, frame, name) {
      path = name;
      return noted(original.contextOrFrameLookup(context, frame, name));
    },
    memberLookup(holder, name) {
      path = holder === undefined ? `${path}.${String(name)}` : String(name);
      return noted(original.memberLookup(holder, name));
    },
    ensureDefined(value, line, column) {
      const name = missing;
      missing = undefined;
      if (value === undefined || value === null || (Number.isNaN(value) && name !== undefined)) {
        refuse(
          `The template prints ${name === undefined ? "a value" : `"${name}"`}, which is ${value === null ? "null" : "undefined"}.`,
          line,
          column,
        );
      }
      return typeof value === "object" && !(value instanceof original.SafeString) ? JSON.stringify(value) : value;
    },
  };
}
