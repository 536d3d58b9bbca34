// Writes a tiny llama-architecture GGUF with seeded random weights.
// Usage: node make-tiny-gguf.mjs out.gguf
import { writeFileSync } from "node:fs";

const DIM = 64,
  FF = 128,
  HEADS = 4,
  ALIGN = 32;
const le = (size, write) => (v) => {
  const b = Buffer.alloc(size);
  b[write](v);
  return b;
};
const u32 = le(4, "writeUInt32LE"),
  i32 = le(4, "writeInt32LE"),
  f32 = le(4, "writeFloatLE");
const u64 = (v) => le(8, "writeBigUInt64LE")(BigInt(v));
const str = (s) => Buffer.concat([u64(Buffer.byteLength(s)), Buffer.from(s)]);
const TYPES = {
  u32: [4, u32],
  i32: [5, i32],
  f32: [6, f32],
  bool: [7, (v) => Buffer.from([+v])],
  str: [8, str],
};
const kv = (key, type, v) => {
  const [id, enc] = TYPES[type];
  const body = Array.isArray(v)
    ? [u32(9), u32(id), u64(v.length), ...v.map((x) => enc(x))]
    : [u32(id), enc(v)];
  return Buffer.concat([str(key), ...body]);
};
const pad = (b) => Buffer.concat([b, Buffer.alloc((ALIGN - (b.length % ALIGN)) % ALIGN)]);

// Token types: 1 normal, 2 unknown, 3 control, 4 user-defined, 6 byte.
const vocab = [
  ["<unk>", 2],
  ["<s>", 3],
  ["<|im_end|>", 3],
  ["<|im_start|>", 3],
  ["\u2581", 1],
  // The brace keeps this token from being the server's whole trigger word, with which it refuses the choice "auto".
  ["<tool_call>\n{", 4],
];
for (let b = 0; b < 256; b++)
  vocab.push([`<0x${b.toString(16).toUpperCase().padStart(2, "0")}>`, 6]);
const template =
  `{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}` +
  `{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content or '' }}{% for c in m.tool_calls or [] %}` +
  `<tool_call>\n{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}\n</tool_call>` +
  `{% endfor %}<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}`;
const meta = [
  kv("general.architecture", "str", "llama"),
  kv("llama.context_length", "u32", 8192),
  kv("llama.embedding_length", "u32", DIM),
  kv("llama.feed_forward_length", "u32", FF),
  kv("llama.block_count", "u32", 1),
  kv("llama.attention.head_count", "u32", HEADS),
  kv("llama.attention.layer_norm_rms_epsilon", "f32", 1e-5),
  kv("tokenizer.ggml.model", "str", "llama"),
  kv(
    "tokenizer.ggml.tokens",
    "str",
    vocab.map((t) => t[0]),
  ),
  kv(
    "tokenizer.ggml.scores",
    "f32",
    vocab.map(() => 0),
  ),
  kv(
    "tokenizer.ggml.token_type",
    "i32",
    vocab.map((t) => t[1]),
  ),
  kv("tokenizer.ggml.unknown_token_id", "u32", 0),
  kv("tokenizer.ggml.bos_token_id", "u32", 1),
  kv("tokenizer.ggml.eos_token_id", "u32", 2),
  kv("tokenizer.ggml.add_space_prefix", "bool", false),
  kv("tokenizer.chat_template", "str", template),
];

let seed = 1;
function noise() {
  seed = (seed * 48271) % 2147483647;
  return (seed / 2147483647 - 0.5) * 0.04;
}
// Embedding column 0 is constant, so output column 0 is a per-token bias: it keeps
// replies printable ASCII and makes strings, arrays and turns end early.
const bias = (id) => {
  const c = id - 6;
  if (id === 2 || id === 5) return 0.2;
  if (c < 32 || c > 126 || c === 92) return -3;
  return '"]},'.includes(String.fromCharCode(c)) ? 0.3 : 0;
};
const tensors = [
  ["token_embd", [DIM, vocab.length], (i) => (i % DIM ? noise() : 1)],
  ["output", [DIM, vocab.length], (i) => (i % DIM ? noise() : bias(i / DIM))],
  ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((n) => [n, [DIM], () => 1]),
  ...["q", "k", "v", "output"].map((n) => [`blk.0.attn_${n}`, [DIM, DIM], noise]),
  ["blk.0.ffn_gate", [DIM, FF], noise],
  ["blk.0.ffn_up", [DIM, FF], noise],
  ["blk.0.ffn_down", [FF, DIM], noise],
];
const infos = [],
  blobs = [];
let offset = 0;
for (const [name, dims, value] of tensors) {
  infos.push(str(`${name}.weight`), u32(dims.length), ...dims.map(u64), u32(0), u64(offset));
  blobs.push(
    pad(
      Buffer.from(
        Float32Array.from({ length: dims.reduce((a, b) => a * b) }, (_, i) => value(i)).buffer,
      ),
    ),
  );
  offset += blobs.at(-1).length;
}
const header = Buffer.concat([
  Buffer.from("GGUF"),
  u32(3),
  u64(tensors.length),
  u64(meta.length),
  ...meta,
  ...infos,
]);
writeFileSync(process.argv[2] ?? "tiny.gguf", Buffer.concat([pad(header), ...blobs]));
