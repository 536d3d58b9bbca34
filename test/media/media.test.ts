import { join } from "node:path";
import { audio, createAgent, file, image, video } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { errorOf, PNG, rejectionOf, scratch } from "../support/helpers.js";
import { serve } from "../support/server.js";

const data = PNG.toString("base64");
const AS_PART = { type: "image", mediaType: "image/png", data };
const mediaOf = (draft: any) => draft.getMessages()[0].content.at(-1);

test.each<[string, any, object]>([
  ["bytes", image(PNG), AS_PART],
  ["a data URL", image(`data:image/png;base64,${data}`), AS_PART],
  [
    "an image's URL",
    image("https://media.example/a?x=1"),
    { type: "image", url: "https://media.example/a?x=1" },
  ],
  [
    "a sound's URL",
    audio(new URL("https://media.example/a.mp3")),
    { type: "audio", mediaType: "audio/mpeg", url: "https://media.example/a.mp3" },
  ],
  [
    "a video's bytes",
    video(PNG, { mediaType: "video/mp4" }),
    { type: "video", mediaType: "video/mp4", data },
  ],
])("%s", (_name, media, part) => {
  expect(createAgent().input("See.").attachment(media).getMessages()).toEqual([
    { role: "user", content: [{ type: "text", text: "See." }, part] },
  ]);
});

const bytes = (text: string) => Buffer.from(text, "latin1");
const ZIP = bytes("PK\x03\x04\x14\0\x06\0");
const OGG = bytes("OggS\0\x02\0\0\0\0\0\0\0\0");
const WEBM = bytes("\x1aE\xdf\xa3\x9fB\x86\x81\x01B\x82\x84webm");
const MP4 = bytes("\0\0\0 ftypM4A \0\0");

test.each<[string, any, string]>([
  ["a PNG named .jpg", image(PNG, { filename: "a.jpg" }), "image/png"],
  ["a PNG declared a JPEG", image(PNG, { mediaType: "image/jpeg" }), "image/png"],
  ["a PNG in a JPEG's data URL", image(`data:image/jpeg;base64,${data}`), "image/png"],
  [
    "a PNG in an untyped data URL",
    image(`data:application/octet-stream;base64,${data}`),
    "image/png",
  ],
  ["a WAV named .mp3", audio(bytes("RIFF\0\0\0\0WAVEfmt "), { filename: "a.mp3" }), "audio/x-wav"],
  ["a recording's type", audio(WEBM, { mediaType: "audio/webm;codecs=opus" }), "audio/webm"],
  [
    "a recording's data URL",
    video(`data:video/webm;codecs=vp8,opus;base64,${WEBM.toString("base64")}`),
    "video/webm",
  ],
  ["a sound named .webm", audio(WEBM, { filename: "a.webm" }), "audio/webm"],
  ["WebM without a name", audio(WEBM), "audio/webm"],
  ["Ogg without a name", audio(OGG), "audio/ogg"],
  ["M4A", audio(MP4, { filename: "a.m4a" }), "audio/mp4"],
  ["a type in capitals", image(PNG, { mediaType: "Image/PNG" }), "image/png"],
  [
    ".docx",
    file(ZIP, { filename: "a.DOCX" }),
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  ],
  ["TypeScript", file(bytes("Greeter.run();"), { filename: "a.ts" }), "text/plain"],
  [
    "TypeScript as a browser types it",
    file(bytes("let a;"), { mediaType: "video/mp2t" }),
    "text/plain",
  ],
  ["a source file of no known type", file(bytes("print(1)"), { filename: "a.py" }), "text/plain"],
  ["CSV that starts like a bitmap", file(bytes("BMW,3"), { filename: "a.csv" }), "text/csv"],
  [
    "CSV in Latin-1 that starts like a video",
    file(bytes("Größe,3"), { filename: "a.csv" }),
    "text/csv",
  ],
  ["a PDF named .txt", file(bytes("%PDF-1.7\n"), { filename: "a.txt" }), "application/pdf"],
])("the media type of %s", (_name, media, mediaType) =>
  expect(mediaOf(createAgent().attachment(media)).mediaType).toBe(mediaType),
);

test("a path works in code and in a file, and the preview shows type and size", () => {
  const folder = scratch({ "a.png": PNG, "p.yaml": "attachment:\n  - image: ./a.png" });
  for (const draft of [
    createAgent().attachment(image({ path: join(folder, "a.png") })),
    createAgent().loadYamlPrompt(join(folder, "p.yaml")),
  ]) {
    expect(mediaOf(draft)).toEqual({ ...AS_PART, filename: "a.png" });
    expect(draft.getPromptText()).toBe(
      `=== user ===\n<image: a.png, image/png, ${PNG.length} bytes>`,
    );
  }
});

test("a request's data may give a URL, but never picks a file", () => {
  const agent = createAgent().loadYamlPrompt("attachment: { image: '${source}' }");
  expect(mediaOf(agent.args({ source: "https://media.example/a.png" })).url).toBe(
    "https://media.example/a.png",
  );
  expect(errorOf(() => agent.args({ source: "package.json" }).getMessages()).message).toContain(
    "cannot be read from here",
  );
});

test.each<[string, any, string]>([
  ["a path as a string", image("chart.png"), "{ path }"],
  ["another scheme", image("ftp://media.example/a.png"), "not an http(s) URL"],
  ["base64 that is cut short", file("data:text/plain;base64,aGVsb"), "not base64"],
  ["bytes of no known type", file(new Uint8Array([1, 2, 3])), "mediaType"],
  ["a PDF as an image", image(Buffer.from("%PDF-1.7\n")), "attach it as a file"],
  ["a missing file", file({ path: "none.pdf" }), "none.pdf was not found"],
])("%s is refused", (_name, media, words) =>
  expect(errorOf(() => createAgent().attachment(media)).message).toContain(words),
);

describe("downloads", () => {
  const sendPng = (response: any) =>
    response.writeHead(200, { "content-type": "image/png" }).end(PNG);

  test("happen only when asked for", async () => {
    const { url, host, requests } = await serve((response, request) =>
      request.url === "/old"
        ? response.writeHead(302, { location: "/new" }).end()
        : sendPng(response),
    );
    const model = scriptedModel(["ok", "ok"]);
    const agent = createAgent({ model });
    await agent.attachment(image(`${url}/old`)).start();
    const asked = agent.attachment(image(`${url}/old`), { download: { hosts: [host] } });
    expect([errorOf(() => asked.getMessages()).code, requests]).toEqual(["needs-resolve", []]);
    await asked.start();
    expect(model.requests[1]!.messages[0]!.content).toEqual([AS_PART]);
  });

  test.each(["binary/octet-stream", "application/octet-stream", "image/jpeg; q=1"])(
    "served as %s go by their bytes",
    async (type) => {
      const { url, host } = await serve((response) =>
        response.writeHead(200, { "content-type": type }).end(PNG),
      );
      const asked = createAgent().attachment(image(`${url}/a.jpg`), {
        download: { hosts: [host] },
      });
      expect(mediaOf(await asked.resolve())).toEqual(AS_PART);
    },
  );

  test("keep to the listed hosts, redirects included", async () => {
    const other = await serve(sendPng);
    const listed = await serve((response) =>
      response.writeHead(302, { location: `${other.url}/a.png?token=private` }).end(),
    );
    for (const { url } of [other, listed]) {
      const error = await rejectionOf(
        createAgent()
          .attachment(image(url), { download: { hosts: [listed.host] } })
          .resolve(),
      );
      expect(error.message).toContain("is not on a listed host");
      expect(error.message).not.toContain("private");
    }
    expect(other.requests).toEqual([]);
  });

  test.each<[string, (response: any) => unknown, string]>([
    ["too much", (response) => response.write(Buffer.alloc(2000)), "limit-exceeded"],
    ["too slowly", (response) => response.write("a"), "timeout"],
    ["status 404", (response) => response.writeHead(404).end(), "download-failed"],
    [
      "a page",
      (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
      "invalid-value",
    ],
    [
      "endless redirects",
      (response) => response.writeHead(302, { location: "/" }).end(),
      "download-failed",
    ],
  ])("fail where the server sends %s", async (_name, handle, code) => {
    const { url, host } = await serve(handle);
    const download = { hosts: [host], timeoutMs: code === "timeout" ? 100 : undefined };
    expect(
      (
        await rejectionOf(
          createAgent({ limits: { attachmentBytes: 1000 } })
            .attachment(image(url), { download })
            .resolve(),
        )
      ).code,
    ).toBe(code);
  });
});
