// The Changes screen: the report of `slotwise diff` against a git ref.
import { useEffect, useState } from "preact/hooks";
import { call } from "./shared/client.js";
import { Form, TextInput } from "./shared/controls.js";
import { Empty, ErrorNotice, ReportFrame } from "./shared/parts.js";
import { goTo, type Route } from "./shared/route.js";
import { useLoaded } from "./shared/use-request.js";

export function ChangesScreen({ route, filesVersion }: { route: Route; filesVersion: number }) {
  const ref = route.ref || "HEAD";
  const [typedRef, setTypedRef] = useState(ref);
  useEffect(() => setTypedRef(ref), [ref]);
  // A commit moves a ref without changing any file, so Compare always asks again.
  const [clicks, setClicks] = useState(0);
  const { value, error, isPending } = useLoaded(
    async () => ({ ref, ...(await call("changes", { ref })) }),
    [ref, filesVersion, clicks],
  );
  const result = error === undefined ? value : undefined;

  function compare(): void {
    goTo({ ...route, ref: typedRef.trim() });
    setClicks(clicks + 1);
  }

  return (
    <div class="screen">
      <h1>Changes to the requests</h1>
      <Form class="card toolbar" onSubmit={compare}>
        <TextInput label="Git ref" placeholder="HEAD" value={typedRef} onChange={setTypedRef} />
        <button type="submit" class="primary">
          Compare
        </button>
        {isPending && <progress aria-label="Comparing" />}
      </Form>
      <ErrorNotice error={error} />
      {result?.changes === 0 && (
        <Empty title={`No request has changed since ${result.ref}`}>
          <p>Edit a prompt and save it, or compare with another branch, tag or commit.</p>
        </Empty>
      )}
      {result && result.changes > 0 && <ReportFrame id={result.report} title="Changes report" />}
    </div>
  );
}
