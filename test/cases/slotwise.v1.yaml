# A config as the first release with configs documented it. It must keep opening.
prompts: [prompts]
exclude: [prompts/shared/**]
templates: prompts
build: src/prompts.ts
defaultModel: local
judge: smart
models:
  local: { baseURL: "http://localhost:11434/v1", model: "qwen3:8b" }
  hosted:
    baseURL: https://models.example.com/v1
    model: some-model
    apiKeyEnv: MODEL_KEY
    price: { input: 0.3, output: 1.2, cached: 0.03 }
    requestsPerMinute: 60
    headers: { x-team: support }
    timeoutMs: 30000
    developerRole: developer
  smart: { module: ./models/claude.mjs }
