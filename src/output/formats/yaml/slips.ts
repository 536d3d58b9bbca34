// The slips of YAML's syntax that are repaired, each with an example.

export const SLIPS = {
  /** `subject: Reminder: return the ladder` */
  neededQuotes: "read text that needed quotes",
  /** `name:Ada` or `name：Ada` */
  tightColon: "read a colon that YAML would not",
  /** `text: | Hello`, or Python's `"""`. */
  looseBlock: "read a block that starts on its key's line",
  /** YAML in a fence, or on its own. */
  noMarkers: "read YAML without its markers",
} as const;
