import { fork } from "node:child_process";
import { once } from "node:events";
import { createClient } from "redis";
import { createAgent } from "slotwise";
import { redisMemory } from "slotwise/redis";
import { scriptedModel } from "slotwise/testing";
import { afterAll, describe, expect, test } from "vitest";
import { rejectionOf } from "../support/helpers.js";
import { startRedis } from "../support/processes.js";
import { testStore } from "../support/store-suite.js";

async function connectToNewRedis() {
  const { url, stop } = await startRedis();
  const client = await createClient({ url })
    .on("error", () => {})
    .connect();
  return { url, client, stop };
}

const { url, client, stop } = await connectToNewRedis();
afterAll(() => {
  client.destroy();
  return stop();
});

describe("the Redis store", () => testStore(() => redisMemory(client)));

test("two processes append 1,000 turns each, and none is lost or interleaved", async () => {
  const writers = ["a", "b"].map((name) =>
    fork("test/real/redis-writer.mjs", [url, name], { execArgv: [] }),
  );
  await Promise.all(writers.map((writer) => once(writer, "message")));
  for (const writer of writers) writer.send("go");
  await Promise.all(writers.map((writer) => once(writer, "exit")));
  const messages = await redisMemory(client).read("shared");
  const labels = messages
    .filter(({ role }) => role === "user")
    .map(({ content }) => content as string);
  expect(messages.map(({ role, content }) => `${role} ${content}`)).toEqual(
    labels.flatMap((label) =>
      ["user", "assistant", "tool", "assistant"].map((role) => `${role} ${label}`),
    ),
  );
  for (const name of ["a", "b"])
    expect(labels.filter((label) => label.startsWith(name))).toEqual(
      Array.from({ length: 1000 }, (_, turn) => `${name} ${turn}`),
    );
  expect(new Set(labels.slice(0, 1000).map((label) => label[0])).size).toBe(2);
});

test("an append renews the expiry, under the given prefix", async () => {
  await redisMemory(client, { prefix: "app:", ttlSeconds: 600 }).append("c", [
    { role: "user", content: "Hi" },
  ]);
  expect(await client.ttl("app:c")).toBeGreaterThan(500);
});

test("format version 1 is written and read, and a later one is refused", async () => {
  const stored = '{"v":1,"message":{"role":"user","content":"Hi"}}';
  await client.rPush("slotwise:memory:old", stored);
  await redisMemory(client).append("old", await redisMemory(client).read("old"));
  expect(await client.lRange("slotwise:memory:old", 0, -1)).toEqual([stored, stored]);
  await client.rPush("slotwise:memory:old", '{"v":2}');
  expect((await rejectionOf(redisMemory(client).read("old"))).message).toContain(
    "Upgrade slotwise",
  );
});

test("a server that dies keeps the finished result, and then stops runs before the model", async () => {
  const doomed = await connectToNewRedis();
  const model = scriptedModel([() => doomed.stop().then(() => "paid for"), "never asked"]);
  const draft = createAgent({ model })
    .memory(redisMemory(doomed.client, { timeoutMs: 500 }), { id: "c" })
    .input("Hi");
  expect(await rejectionOf(draft.start())).toMatchObject({
    code: "memory-failed",
    result: { data: "paid for" },
  });
  expect([(await rejectionOf(draft.start())).code, model.requests.length]).toEqual([
    "memory-failed",
    1,
  ]);
  doomed.client.destroy();
});
