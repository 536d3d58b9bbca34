// Writes schemas/prompt.schema.json from the slots' definitions. With --print, it prints the schema instead.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { build } from "esbuild";

const PATH = "schemas/prompt.schema.json";

const { outputFiles } = await build({
  stdin: {
    contents: `import { promptSchema } from "./src/loader/schema/index.ts";
      console.log(JSON.stringify(promptSchema(), undefined, 2));`,
    resolveDir: ".",
  },
  bundle: true,
  write: false,
  platform: "node",
  packages: "external",
  alias: { "#disk": "./src/loader/disk/disk-browser.ts" },
});
const schema = execFileSync(process.execPath, ["--input-type=commonjs"], {
  input: outputFiles[0].text,
});

if (process.argv.includes("--print")) process.stdout.write(schema);
else writeFileSync(PATH, schema);
