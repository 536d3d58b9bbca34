// The project's prompts: a list with a filter or, in a narrow window, a menu.
import { useRef, useState } from "preact/hooks";
import type { PromptId } from "../api.js";
import { Form, Select } from "./shared/controls.js";
import { goTo, linkTo, promptName, type Route } from "./shared/route.js";
import { useShortcut } from "./shared/use-shortcut.js";

export function PromptList({ prompts, route }: { prompts: readonly PromptId[]; route: Route }) {
  const [filter, setFilter] = useState("");
  const filterBox = useRef<HTMLInputElement>(null);
  useShortcut("/", () => filterBox.current?.select());

  const routeOf = ({ file, key }: PromptId): Route => ({ ...route, file, key, sample: undefined });
  const open = (prompt: PromptId | undefined) => prompt && goTo(routeOf(prompt));
  const current = prompts.find(({ file, key }) => file === route.file && key === route.key);
  const matches = prompts.filter((prompt) =>
    promptName(prompt).toLowerCase().includes(filter.trim().toLowerCase()),
  );

  return (
    <aside>
      <div class="prompt-menu">
        <Select
          label="Prompt file"
          value={current ? promptName(current) : ""}
          options={prompts.map(promptName)}
          onChange={(name) => open(prompts.find((prompt) => promptName(prompt) === name))}
        />
      </div>
      <Form onSubmit={() => open(matches[0])}>
        <input
          ref={filterBox}
          type="search"
          aria-label="Find a prompt"
          placeholder="Find a prompt  ( / )"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </Form>
      <nav aria-label="Prompts">
        {matches.map((prompt) => (
          <PromptLink
            key={promptName(prompt)}
            prompt={prompt}
            href={linkTo(routeOf(prompt))}
            isCurrent={prompt === current}
          />
        ))}
        {matches.length === 0 && <p class="note">No prompt matches.</p>}
      </nav>
    </aside>
  );
}

function PromptLink(props: { prompt: PromptId; href: string; isCurrent: boolean }) {
  const { file, key } = props.prompt;
  const nameStart = file.lastIndexOf("/") + 1;
  return (
    <a class="prompt-link" href={props.href} aria-current={props.isCurrent ? "page" : undefined}>
      <span class="folder">{file.slice(0, nameStart)}</span>
      {promptName({ file: file.slice(nameStart), key })}
    </a>
  );
}
