// Keeps the view in the address, as in `#/eval?file=prompts/triage.yaml`.
import { useEffect, useState } from "preact/hooks";
import type { PromptId } from "../../api.js";

const SCREENS = ["prompt", "eval", "labels", "changes"] as const;

export interface Route extends Partial<PromptId> {
  readonly screen: (typeof SCREENS)[number];
  /** Without one, the first sample is shown. The empty text stands for no sample. */
  readonly sample?: string;
  readonly ref?: string;
}

function currentRoute(): Route {
  const [path, query] = location.hash.split("?");
  const screen = SCREENS.find((name) => path === `#/${name}`) ?? "prompt";
  const { file, key, sample, ref } = Object.fromEntries(new URLSearchParams(query));
  return { screen, file, key, sample, ref };
}

export function linkTo({ screen, ...values }: Route): string {
  const pairs = Object.entries(values).filter(([, value]) => value !== undefined);
  return `#/${screen}?${new URLSearchParams(pairs)}`.replaceAll("%2F", "/");
}

export const goTo = (route: Route): void => location.assign(linkTo(route));

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

export const promptName = ({ file, key }: PromptId): string =>
  key === undefined ? file : `${file} › ${key}`;
