// The slips in a reply's tags that are repaired, each with an example.

export const SLIPS = {
  /** `<title>`, for `<field name="title">`. */
  otherTag: "read a tag that is named after its field",
  /** `<![CDATA[a < b]]>` */
  cdata: "took the text out of its CDATA marks",
  /** `Close it with </field> at the end.</field>` */
  innerTag: "kept a closing tag in a text",
} as const;
