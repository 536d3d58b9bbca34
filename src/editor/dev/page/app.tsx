// The frame of the page: its tabs, the state of the connection, and the screen that is shown.
import { useEffect } from "preact/hooks";
import type { ProjectView } from "../api.js";
import { ChangesScreen } from "./changes-screen.js";
import { EvalScreen } from "./eval/eval-screen.js";
import { PromptScreen } from "./prompt/prompt-screen.js";
import { PromptList } from "./prompt-list.js";
import { call } from "./shared/client.js";
import { Empty, ErrorNotice, Notice } from "./shared/parts.js";
import { linkTo, promptName, type Route, useRoute } from "./shared/route.js";
import { useLoaded } from "./shared/use-request.js";
import { type ServerState, useServer } from "./shared/use-server.js";

const TABS = { prompt: "Prompt", eval: "Eval", labels: "Labels", changes: "Changes" } as const;

const CONNECTION_PROBLEMS = {
  lost: "slotwise dev has stopped. Start it again, and open the address that it prints.",
  refused: "slotwise dev was restarted, so this address has expired. Open the one that it printed.",
};

export function App() {
  const route = useRoute();
  const server = useServer();
  const { value: project, error } = useLoaded(() => call("project", {}), [server.filesVersion]);

  const firstPrompt = project?.prompts[0];
  useEffect(() => {
    if (route.file === undefined && firstPrompt)
      location.replace(linkTo({ ...route, ...firstPrompt }));
  }, [route, firstPrompt]);
  useEffect(() => {
    const subject = route.screen === "changes" ? project?.name : route.file;
    document.title = [TABS[route.screen], subject, "slotwise"].filter(Boolean).join(" · ");
  }, [route, project]);

  return (
    <>
      <div class="top-bar">
        <span class="brand">
          slotwise <span class="note">{project?.name}</span>
        </span>
        <Tabs route={route} />
      </div>
      <div class="banners">
        {server.connection === "open" ? (
          <ErrorNotice error={error ?? project?.error} />
        ) : (
          <Notice tone="bad">{CONNECTION_PROBLEMS[server.connection]}</Notice>
        )}
      </div>
      {project && <Workspace project={project} route={route} server={server} />}
    </>
  );
}

function Tabs({ route }: { route: Route }) {
  const screens = Object.keys(TABS) as Route["screen"][];
  return (
    <nav class="tabs" aria-label="Screens">
      {screens.map((screen) => (
        <a
          key={screen}
          href={linkTo({ ...route, screen })}
          aria-current={screen === route.screen ? "page" : undefined}
        >
          {TABS[screen]}
        </a>
      ))}
    </nav>
  );
}

interface WorkspaceProps {
  readonly project: ProjectView;
  readonly route: Route;
  readonly server: ServerState;
}

function Workspace(props: WorkspaceProps) {
  const { project, route, server } = props;
  const isChanges = route.screen === "changes";
  return (
    <div class="workspace">
      {!isChanges && project.prompts.length > 0 && (
        <PromptList prompts={project.prompts} route={route} />
      )}
      <main>
        {isChanges && <ChangesScreen route={route} filesVersion={server.filesVersion} />}
        <div class="screen" hidden={isChanges}>
          <ChosenPrompt key={JSON.stringify([route.file, route.key])} {...props} />
        </div>
      </main>
    </div>
  );
}

/** The Prompt screen is hidden and not removed, so that typed values and results are kept. */
function ChosenPrompt({ project, route, server }: WorkspaceProps) {
  const { file, key, screen } = route;
  if (file === undefined) return project.prompts.length === 0 ? <NoPrompts /> : null;
  const id = { file, key };
  // A file of several prompts is listed without its keys while it does not load.
  const exists = project.prompts.some((prompt) => prompt.file === file);
  const isEval = screen === "eval" || screen === "labels";
  return (
    <>
      <h1>{promptName(id)}</h1>
      {!exists && (
        <Empty title="This prompt is not in the project">
          <p>It may have been deleted or renamed. Restore the file, or pick another prompt.</p>
        </Empty>
      )}
      <PromptScreen
        id={id}
        route={route}
        models={project.models}
        filesVersion={server.filesVersion}
        isShown={exists && screen === "prompt"}
      />
      {exists && isEval && (
        <EvalScreen id={id} route={route} project={project} evalVersion={server.evalVersion} />
      )}
    </>
  );
}

function NoPrompts() {
  return (
    <Empty title="No prompts yet">
      <p>
        Run <code>npx slotwise init</code>, or save this as <code>prompts/hello.yaml</code>. It
        appears here at once.
      </p>
      <pre class="value">{"instruct: Greet the user.\noutput: { greeting: str }"}</pre>
    </Empty>
  );
}
