import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** What a program prints. Its failure is an error that holds all its output. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, {
    cwd,
    env: { ...process.env, NO_COLOR: "1" },
  }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}
