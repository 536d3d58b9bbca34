// Some gateways give an error as if it were the model's reply, and repeat the key in it. Such a
// reply fails, so that the key reaches neither a report nor the cache.
import { fail } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { modelProperties } from "../eval/cache/cached-model.js";

/** A shorter key is a stand-in for a local server, such as `ollama`, and a reply may well say it. */
const SHORTEST_KEY = 16;

export function refusingEchoedKey(model: Model, key: string | undefined): Model {
  if (key === undefined || key.length < SHORTEST_KEY) return model;
  return {
    ...modelProperties(model),
    async *stream(request, options) {
      // The key may be split over several events.
      let recent = "";
      for await (const event of model.stream(request, options)) {
        if (event.type === "text" || event.type === "reasoning") {
          recent = recent.slice(-key.length) + event.text;
          if (recent.includes(key))
            fail(
              "model-failed",
              "The server's reply holds its API key, so it is not used.",
              "Check that the key is valid, and that no prompt or case holds it.",
            );
        }
        yield event;
      }
    },
  };
}
