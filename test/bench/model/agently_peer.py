"""Agently's first reply to each case, read by Agently. peers.mjs runs it."""

import asyncio
import json
import sys

from agently import Agently

prompt, base_url, model, max_tokens, concurrency = sys.argv[1:]
Agently.set_settings(
    "OpenAICompatible",
    {
        "base_url": base_url,
        "model": model,
        "timeout": {"read": 3600},
        "request_options": {"temperature": 0, "max_tokens": int(max_tokens), "stream_options": {"include_usage": True}},
    },
)


async def answer(case, places):
    async with places:
        agent = Agently.create_agent()
        draft = agent.load_yaml_prompt(prompt) or agent
        result = draft.input(case["input"]).get_result()
        try:
            data = await result.async_get_data(max_retries=0)
        except ValueError:
            data = None
    print(json.dumps({"id": case["id"], "data": data}), flush=True)


async def main():
    first, *others = json.load(sys.stdin)["scored"]
    places = asyncio.Semaphore(int(concurrency))
    await answer(first, places)
    await asyncio.gather(*(answer(case, places) for case in others))


asyncio.run(main())
