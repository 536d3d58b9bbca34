// Other ways to write a request, for a server that refuses the usual way.
// A server can be behind any address, so only its refusal tells which way it needs.
import type { Message } from "../../core/messages.js";
import type { ProviderFailure } from "../failure.js";
import { withoutDeveloperRole } from "../messages.js";
import { type OpenAIParams, withReasoningContent } from "./params.js";
import { CHAT_COMPLETIONS } from "./parts.js";
import { ServerFailure } from "./server-failure.js";

export type RequestBody = OpenAIParams & {
  readonly model: string;
  readonly [parameter: string]: unknown;
};

interface Workaround {
  /** The parameter that it sends instead, if any. */
  readonly alternative?: string;
  appliesTo(body: RequestBody): boolean;
  fixes(refusal: ProviderFailure): boolean;
  apply(body: RequestBody): RequestBody;
}

const SAYS_UNSUPPORTED =
  /unsupported|unknown|unrecogni[sz]ed|unexpected|forbidden|instead|in place of|\b(?:extra|additional|no|not|cannot)\b/i;
const SAYS_BAD_VALUE =
  /too (?:large|long|high|big|small|low)|exceed|range|context|must (?:be|not)|at (?:most|least)|(?:less|greater) than/i;

const mentions = ({ parameter, reason }: ProviderFailure, name: string): boolean =>
  new RegExp(`\\b${name}\\b`).test(`${parameter} ${reason}`);

/**
 * "max_tokens is not supported", but not "max_tokens is too large". A server that only minds the
 * value would ignore the other name, and the setting would be lost.
 */
function refusesName(refusal: ProviderFailure, name: string): boolean {
  const text = `${refusal.providerCode} ${refusal.reason}`;
  return mentions(refusal, name) && SAYS_UNSUPPORTED.test(text) && !SAYS_BAD_VALUE.test(text);
}

const renameParameter = (name: string, alternative: string): Workaround => ({
  alternative,
  appliesTo: (body) => name in body,
  fixes: (refusal) => refusesName(refusal, name),
  apply: ({ [name]: value, ...others }) => ({ [alternative]: value, ...others }) as RequestBody,
});

/** Only for a parameter that has no effect on the reply. */
const omitParameter = (name: string): Workaround => ({
  appliesTo: (body) => name in body,
  fixes: (refusal) => mentions(refusal, name),
  apply: ({ [name]: _value, ...others }) => others as RequestBody,
});

const WORKAROUNDS: readonly Workaround[] = [
  renameParameter("max_tokens", "max_completion_tokens"),
  renameParameter("max_completion_tokens", "max_tokens"),
  // Mistral's name.
  renameParameter("seed", "random_seed"),
  omitParameter("stream_options"),
  // Two settings of the AI SDK, which a fallback can bring here. Some gateways accept them.
  omitParameter("timeout"),
  {
    ...renameParameter("reasoning", "reasoning_effort"),
    appliesTo: ({ reasoning }) => typeof reasoning === "string",
  },
  {
    appliesTo: ({ messages }) => messages.some(({ role }) => role === "developer"),
    fixes: ({ reason }) => /\bdeveloper\b|\brole\b/.test(reason),
    apply: (body) => ({
      ...body,
      messages: withoutDeveloperRole(
        body.messages as Message[],
        CHAT_COMPLETIONS,
      ) as RequestBody["messages"],
    }),
  },
  // DeepSeek.
  {
    appliesTo: ({ tools }) => tools !== undefined,
    fixes: ({ reason }) =>
      reason.includes("reasoning_content") && /passed back|missing/i.test(reason),
    apply: (body) => ({ ...body, messages: withReasoningContent(body.messages) }),
  },
];

function refusalIn(error: unknown): ProviderFailure | undefined {
  if (!(error instanceof ServerFailure)) return undefined;
  const { failure } = error;
  return failure.status === 400 || failure.status === 422 ? failure : undefined;
}

/** The workarounds that each model of one server has needed. */
export class Workarounds {
  readonly #byModel = new Map<string, readonly Workaround[]>();

  /** Tries each workaround at most once, and remembers those that made the server accept. */
  async send<Reply>(
    usual: RequestBody,
    post: (body: RequestBody) => Promise<Reply>,
  ): Promise<Reply> {
    const used = (this.#byModel.get(usual.model) ?? []).filter((one) => one.appliesTo(usual));
    const causes = new Map<Workaround, unknown>();
    for (;;) {
      const body = used.reduce((changed, one) => one.apply(changed), usual);
      try {
        const reply = await post(body);
        if (causes.size > 0) this.#remember(usual.model, causes.keys());
        return reply;
      } catch (error) {
        const refusal = refusalIn(error);
        if (!refusal) throw error;
        // If the alternative is refused too, report the first refusal: it names what the user set.
        for (const [{ alternative }, cause] of causes)
          if (alternative && refusesName(refusal, alternative)) throw cause;
        const asked = WORKAROUNDS.filter(
          (one) => !used.includes(one) && one.appliesTo(usual) && one.fixes(refusal),
        );
        if (asked.length === 0) throw error;
        used.push(...asked);
        for (const one of asked) causes.set(one, error);
      }
    }
  }

  #remember(model: string, needed: Iterable<Workaround>): void {
    this.#byModel.set(model, [...new Set([...(this.#byModel.get(model) ?? []), ...needed])]);
  }
}
