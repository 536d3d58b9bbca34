// One of the processes that write to the same conversation: node redis-writer.mjs URL NAME
import { once } from "node:events";
import { createClient } from "redis";
import { createAgent, tool } from "slotwise";
import { redisMemory } from "slotwise/redis";
import { scriptedModel } from "slotwise/testing";

const [url, name] = process.argv.slice(2);
const client = await createClient({ url }).connect();
process.send("ready");
await once(process, "message");
for (let turn = 0; turn < 1000; turn++) {
  const label = `${name} ${turn}`;
  await createAgent({
    model: scriptedModel([{ text: label, toolCalls: [{ name: "echo" }] }, label]),
  })
    .memory(redisMemory(client), { id: "shared", maxMessages: 10 })
    .tools([tool({ name: "echo", run: () => label })])
    .input(label)
    .start();
}
client.destroy();
process.disconnect();
