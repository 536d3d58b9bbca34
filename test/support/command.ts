import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { scratch } from "./helpers.js";

const COMMAND = resolve("dist/cli.js");

/** Starts the built command. `output` grows as it prints. */
export function launch(cwd: string, args: string[], env: object = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

export function slotwise(cwd: string, line: string | string[], { input = "", env = {} } = {}) {
  const { child, ended } = launch(cwd, typeof line === "string" ? line.split(" ") : line, env);
  child.stdin.on("error", () => {}).end(input);
  return ended;
}

export const git = (cwd: string, ...args: string[]) =>
  execFileSync(
    "git",
    [
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "commit.gpgsign=false",
      ...args,
    ],
    { cwd, encoding: "utf8" },
  );

/** A git repository with these files committed. */
export function repository(files: Record<string, string>): string {
  const folder = scratch(files);
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Start"],
  ])
    git(folder, ...args);
  return folder;
}
