// The Prompt screen: a request's values, the request that they make, and its runs.
import { useEffect, useRef, useState } from "preact/hooks";
import type { PromptId, PromptRequest, PromptView } from "../../api.js";
import { call } from "../shared/client.js";
import { ErrorNotice } from "../shared/parts.js";
import { goTo, type Route } from "../shared/route.js";
import { useLoaded } from "../shared/use-request.js";
import { Diagnostics } from "./diagnostics.js";
import { RequestCard } from "./request-card.js";
import { RunCard } from "./run-card.js";
import { TokensCard } from "./tokens-card.js";
import { givenValues, NOTHING_TYPED, ValuesCard } from "./values-card.js";

interface PromptScreenProps {
  readonly id: PromptId;
  readonly route: Route;
  readonly models: readonly string[];
  readonly filesVersion: number;
  readonly isShown: boolean;
}

/** The value or, while there is none, the last one that there was. */
function useLastKnown<Value>(value: Value | undefined): Value | undefined {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}

/** Where the address names no sample, the prompt's first one is used. */
async function loadView(request: PromptRequest, sample: string | undefined): Promise<PromptView> {
  const view = await call("prompt", { ...request, sample: sample || undefined });
  const first = view.form?.samples[0];
  if (sample !== undefined || first === undefined) return view;
  return call("prompt", { ...request, sample: first });
}

export function PromptScreen({ id, route, models, filesVersion, isShown }: PromptScreenProps) {
  const [typed, setTyped] = useState(NOTHING_TYPED);
  useEffect(() => setTyped(NOTHING_TYPED), [route.sample]);

  const knownForm = useRef<PromptView["form"]>(undefined);
  const {
    value: view,
    error,
    isPending,
  } = useLoaded(
    () => loadView({ ...id, ...givenValues(typed, knownForm.current) }, route.sample),
    [typed, route.sample, filesVersion],
  );
  const form = useLastKnown(view?.form);
  const preview = useLastKnown(view?.preview);
  knownForm.current = form;

  const sample = route.sample ?? form?.samples[0] ?? "";
  const request = { ...id, sample: sample || undefined, ...givenValues(typed, form) };
  return (
    <div class="prompt-screen" hidden={!isShown}>
      <div class="column">
        {form && (
          <ValuesCard
            form={form}
            sample={sample}
            typed={typed}
            onSample={(name) => goTo({ ...route, sample: name })}
            onType={setTyped}
          />
        )}
        {preview && <TokensCard {...preview.explanation} />}
      </div>
      <div class="column">
        <div class="mistakes">
          <ErrorNotice error={error} />
          <Diagnostics diagnostics={view?.diagnostics ?? []} />
        </div>
        {form && (
          <RunCard
            request={request}
            form={form}
            models={models}
            preview={view?.preview}
            isPreviewPending={isPending}
            isShown={isShown}
          />
        )}
        {preview && <RequestCard preview={preview} isStale={!view?.preview} />}
      </div>
    </div>
  );
}
