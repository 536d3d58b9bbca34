// Says how to add a model, wherever one would be called.
const EXAMPLE = `defaultModel: local
models:
  local:
    baseURL: http://localhost:11434/v1
    model: qwen3:8b`;

export function NoModels() {
  return (
    <div class="no-models">
      <p>
        <b>No model is set up.</b> Previews work without one. To run prompts, name a server that
        speaks Chat Completions in <code>slotwise.yaml</code>, and save the file:
      </p>
      <pre class="value">{EXAMPLE}</pre>
    </div>
  );
}
