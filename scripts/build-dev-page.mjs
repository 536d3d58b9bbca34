// Builds the page of `slotwise dev` as one file, with its script and its style inside.
import { createHash } from "node:crypto";
import { copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

async function bundle(file) {
  const { outputFiles } = await build({
    entryPoints: [`src/editor/dev/page/${file}`],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2023",
    logLevel: "warning",
  });
  return outputFiles[0].text;
}

export async function buildDevPage() {
  const [script, style] = await Promise.all([bundle("main.tsx"), bundle("page.css")]);
  // Only this script runs, and it reaches only the server that the page came from.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'unsafe-inline'",
    "connect-src 'self'",
    "frame-src 'self'",
    "img-src data:",
  ].join("; ");
  writeFileSync(
    "dist/dev-page.html",
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>slotwise</title>
<style>${style}</style>
<script type="module">${script}</script>
</head>
<body></body>
</html>
`,
  );
  copyFileSync("node_modules/preact/LICENSE", "dist/preact.LICENSE.txt");
}
