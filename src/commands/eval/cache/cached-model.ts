// A model that keeps its replies on disk, and gives them again for the same request.
import { throwIfAborted } from "../../../core/abort.js";
import { fail } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import { textOf } from "../../../core/messages.js";
import type { Model, ModelEvent, ModelRequest } from "../../../core/model.js";
import { checkOptions } from "../../../core/options.js";
import { fallback, membersOf, withoutModelName } from "../../../run/fallback.js";
import { type CacheStreamOptions, Recorder } from "./recorder.js";
import { DEFAULT_CACHE_DIR, hashJson, ReplyStore } from "./reply-store.js";

/** What `cachedModel()` takes. */
export interface CacheOptions {
  /** The folder for the replies. The default is `.slotwise/cache`, which git is told to ignore. */
  readonly dir?: string;
  /**
   * Tells this model's replies from those of others in the folder. It replaces the default, which
   * is the model's `provider`, `id` and `identity`.
   */
  readonly id?: string;
  /** Never ask the model: a request without a stored reply fails with `cache-miss`. */
  readonly offline?: boolean;
}

/** Under which id a model's replies are stored. A fallback has one for each of its models. */
export type CacheIds = string | readonly CacheIds[];

export interface CacheSetup {
  readonly dir: string;
  readonly offline: boolean;
  readonly ids: CacheIds;
  /**
   * The id that earlier releases used. Several models could share it, so its replies are only
   * replayed offline, where no model can be asked.
   */
  readonly legacyId?: string;
  /** Called after a reply has been stored. */
  readonly onWrite?: () => void;
}

/** Tells what a cached model would do with a request, without sending it. */
export interface CacheLookup {
  /** Equal for requests that share a reply. */
  keyOf(request: ModelRequest, repeat: number): string;
  has(request: ModelRequest, repeat: number): boolean;
}

interface Cached extends CacheLookup {
  readonly model: Model;
}

/** Metadata is never sent, and passes through any model that wraps the cached one. */
const REPEAT_KEY = "slotwise.repeat";

const lookups = new WeakMap<Model, CacheLookup>();

export const lookupOf = (model: Model | undefined): CacheLookup | undefined =>
  model && lookups.get(model);

/** The same request, to be answered afresh for each `repeat` above 0. */
export function asRepeat(request: ModelRequest, repeat: number): ModelRequest {
  return repeat === 0
    ? request
    : { ...request, metadata: { ...request.metadata, [REPEAT_KEY]: repeat } };
}

const repeatOf = ({ metadata }: ModelRequest): number => Number(metadata?.[REPEAT_KEY] ?? 0);

/** Wraps a model so that the replies of each successful run are stored, and no request is sent twice. */
export function cachedModel(model: Model, options: CacheOptions = {}): Model {
  checkOptions(options, ["dir", "id", "offline"], "cachedModel()");
  if (typeof model?.stream !== "function")
    fail(
      "missing-model",
      "cachedModel() was given no model.",
      "Pass one, such as openaiCompatible({ baseURL, model }).",
    );
  const { dir = DEFAULT_CACHE_DIR, id, offline = false } = options;
  for (const [name, value] of Object.entries({ dir, id }))
    if (value !== undefined && typeof value !== "string")
      fail("invalid-value", `${name} is ${excerpt(value)}.`, "Give it as text.");
  if (id !== undefined) return withCache(model, { dir, offline, ids: id });
  const legacyId = `${model.provider ?? ""}/${model.id ?? ""}`;
  return withCache(model, { dir, offline, ids: cacheIdsOf(model), legacyId });
}

/** `scope` is whatever else tells the model from others, such as the hash of its file. */
export function cacheIdsOf(model: Model, scope = ""): CacheIds {
  const own = hashJson([scope, model.provider, model.id, model.identity]);
  const members = membersOf(model);
  if (!members) return own;
  return members.map((member, index) => {
    // A model without a name is known only by its place in the fallback.
    const isNameless = member.id === undefined && member.identity === undefined;
    return cacheIdsOf(member, isNameless ? `${own} ${index}` : scope);
  });
}

export function withCache(model: Model, setup: CacheSetup): Model {
  const { dir, offline, legacyId } = setup;
  const current = cacheOf(model, setup);
  const hasLegacy = offline && legacyId !== undefined;
  const cached = hasLegacy
    ? orElse(current, replaying(model, new ReplyStore(dir, legacyId)))
    : current;
  lookups.set(cached.model, cached);
  return cached.model;
}

function cacheOf(model: Model, setup: CacheSetup): Cached {
  const { dir, offline, ids, onWrite } = setup;
  if (typeof ids === "string")
    return (offline ? replaying : recording)(model, new ReplyStore(dir, ids, onWrite));

  // Each of a fallback's models has its own replies, so the first is asked again once it is back.
  const members = membersOf(model) ?? [];
  const chain = ids.map((own, index) => cacheOf(members[index] ?? model, { ...setup, ids: own }));
  const answering = offline ? chain : chain.slice(0, 1);
  return {
    model: fallback(chain.map((member) => member.model)),
    keyOf: (request, repeat) =>
      chain.map((member) => member.keyOf(withoutModelName(request), repeat)).join(),
    has: (request, repeat) =>
      answering.some((member) => member.has(withoutModelName(request), repeat)),
  };
}

function recording(model: Model, store: ReplyStore): Cached {
  const recorder = new Recorder(model, store);
  return {
    model: {
      ...modelProperties(model),
      stream: (request, options = {}) =>
        recorder.stream(store.keyOf(request, repeatOf(request)), request, options),
    },
    keyOf: (request, repeat) => store.keyOf(request, repeat),
    has: (request, repeat) => recorder.stored(store.keyOf(request, repeat), request) !== undefined,
  };
}

function replaying(model: Model, store: ReplyStore): Cached {
  async function* stream(
    request: ModelRequest,
    options: CacheStreamOptions = {},
  ): AsyncGenerator<ModelEvent> {
    throwIfAborted(options.signal);
    const events =
      store.read(store.keyOf(request, repeatOf(request))) ?? throwCacheMiss(request, store);
    options.onReplay?.();
    yield* events;
  }
  return {
    model: { ...modelProperties(model), stream },
    keyOf: (request, repeat) => store.keyOf(request, repeat),
    has: (request, repeat) => store.read(store.keyOf(request, repeat)) !== undefined,
  };
}

function orElse(first: Cached, second: Cached): Cached {
  const holder = (request: ModelRequest): Cached =>
    first.has(request, repeatOf(request)) ? first : second;
  return {
    model: {
      ...modelProperties(first.model),
      stream: (request, options) => holder(request).model.stream(request, options),
    },
    keyOf: first.keyOf,
    has: (request, repeat) => first.has(request, repeat) || second.has(request, repeat),
  };
}

/** What a model that wraps another hands on. */
export function modelProperties({
  id,
  provider,
  identity,
  nativeWithTools,
}: Model): Omit<Model, "stream"> {
  return { id, provider, identity, nativeWithTools };
}

function throwCacheMiss({ messages }: ModelRequest, { dir }: ReplyStore): never {
  return fail(
    "cache-miss",
    `The cache in ${dir} has no reply to the request that ends in ${excerpt(textOf(messages.at(-1)?.content ?? "").slice(-70))}.`,
    "Run it once without offline, with the same model and options. An empty reply and the replies of a failed run are not stored.",
  );
}
