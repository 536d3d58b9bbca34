import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/browser.js";
import { complete, serve } from "../support/server.js";

const APP = `import { createAgent } from "slotwise";
import { openaiCompatible } from "slotwise/openai";

const codeOf = (work) => { try { work(); } catch (error) { return error.code ?? error.name; } };
async function main() {
  const draft = createAgent({ model: openaiCompatible({ baseURL: location.origin + "/v1", model: "m" }) })
    .loadYamlPrompt("$role: You sort for \${team}.\\noutput: { desk: str, n: int }", { mappings: { team: "sport" } })
    .input("A story.");
  const deltas = [];
  let data;
  for await (const event of draft.stream()) {
    if (event.type === "delta") deltas.push(event.delta);
    if (event.type === "done") data = event.result.data;
  }
  return { messages: draft.getMessages(), deltas, data, eval: codeOf(() => new Function("")), path: codeOf(() => draft.loadYamlPrompt("p.yaml")) };
}
main().catch((error) => error.stack).then((result) => (document.body.textContent = JSON.stringify(result)));`;

test("in a browser that forbids eval, a prompt loads from text, renders and streams", async () => {
  // For this platform, esbuild fails on any import of a Node built-in.
  const { outputFiles } = await build({
    stdin: { contents: APP, resolveDir: "." },
    bundle: true,
    write: false,
    format: "esm",
    platform: "browser",
    tsconfigRaw: {},
  });
  const { url, requests } = await serve((response, request) => {
    if (request.body)
      return complete(response, [{ content: '{"desk": "sp' }, { content: 'ort", "n": "3"}' }]);
    if (request.url === "/app.js")
      return response
        .writeHead(200, { "content-type": "text/javascript" })
        .end(outputFiles[0]!.text);
    response.writeHead(200, {
      "content-type": "text/html",
      "content-security-policy": "default-src 'self'",
    });
    response.end('<script type="module" src="/app.js"></script>');
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await expect.poll(() => page.textContent("body"), { timeout: 30_000 }).not.toBe("");
  const result = JSON.parse((await page.textContent("body"))!);
  expect(result).toMatchObject({
    deltas: ["sp", "ort"],
    data: { desk: "sport", n: 3 },
    eval: "EvalError",
    path: "file-unreadable",
  });
  expect(result.messages[0].content).toBe("You sort for sport.");
  expect(requests.find(({ body }) => body)!.body.messages).toEqual(result.messages);
});
