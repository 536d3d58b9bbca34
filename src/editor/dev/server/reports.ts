// Keeps the HTML reports that the page shows in a frame.
import { hashJson } from "../../../commands/eval/cache/reply-store.js";
import { withoutSecrets } from "./error-text.js";

export class Reports {
  readonly #bySubject = new Map<string, { readonly id: string; readonly html: string }>();

  /** Replaces the subject's last report. Equal reports have one id, so the frame stays as it is. */
  add(subject: string, html: string): string {
    const id = hashJson(html);
    this.#bySubject.set(subject, { id, html: withoutSecrets(html) });
    return id;
  }

  find(id: string | undefined): string | undefined {
    return [...this.#bySubject.values()].find((report) => report.id === id)?.html;
  }
}
