import { type Browser, chromium } from "playwright-core";
import { run } from "./shell.js";

export async function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await run(".", "which", "chromium")).trim(),
  });
}
