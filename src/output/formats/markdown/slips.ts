// The slips in a reply's headings that are repaired, each with an example.

export const SLIPS = {
  /** `## Title:` or `**title**`, for `### title`. */
  otherHeading: "read a heading that is written otherwise than asked",
} as const;
