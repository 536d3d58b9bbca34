// The labels and marks that the renderer puts around a prompt's own text.

/** The default title of each standard slot's section. A custom slot's is its name in capitals. */
export const SECTION_TITLES = {
  system: "SYSTEM",
  info: "INFO",
  instruct: "INSTRUCT",
  examples: "EXAMPLES",
  input: "INPUT",
  output: "OUTPUT REQUIREMENT",
} as const;

/** The line that starts a section, such as `[INFO]:`. */
export const sectionHeading = (title: string): string => `[${title}]:`;

/** How text points to a section or to an entry in it, such as `[INFO]` or `[INFO > prices]`. */
export const sectionPointer = (title: string, path: string): string =>
  path === "" ? `[${title}]` : `[${title} > ${path}]`;

/** Ends the user message. Without it, a small model continues the prompt instead of answering. */
export const OUTPUT_CUE = "[OUTPUT]:";

/** Names the paths from `ensureKeys` that the description of the shape does not show. */
export const alsoRequired = (paths: readonly string[]): string =>
  `Also required: ${paths.map((path) => JSON.stringify(path)).join(", ")}`;

/** The lines before the input and the reply of an example that is not sent as turns. */
export const EXAMPLE_LABELS = { input: "Input:", reply: "Reply:" } as const;

/** Ends a text that a budget cut short, so that the model knows that there was more. */
export const CUT_MARK = "… [cut]";
