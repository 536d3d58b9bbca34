// Opens a command's model behind the cache.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { describeCause, fail } from "../../../core/errors.js";
import { isRecord, tryParseJson } from "../../../core/json.js";
import type { Model } from "../../../core/model.js";
import type { ProjectConfig } from "../../../project/config/config.js";
import { explainWriteFailure } from "../../../project/write.js";
import type { Connection } from "../../models/connect.js";
import {
  type CacheIds,
  type CacheLookup,
  cacheIdsOf,
  type ModelWithCache,
  withCache,
} from "./cached-model.js";
import { defaultCacheDir, hashJson } from "./reply-store.js";

const FORMAT_VERSION = 1;

/** The placeholder for an offline run, which never calls the model and so needs no key. */
const UNOPENED: Model = {
  stream: () => fail("missing-model", "No model is asked offline.", "Leave out `offline`."),
};

interface OpenCachedOptions {
  readonly dir: string;
  readonly offline: boolean;
  note?(message: string): void;
}

/** A command's options for the cache. */
export interface CacheChoice extends Pick<OpenCachedOptions, "note"> {
  /** The folder for replies, or `false` for no cache. The default is `.slotwise/cache`. */
  readonly cache?: string | false;
  /** Never call the model: a reply that is not in the cache is an error. */
  readonly offline?: boolean;
}

/** Opens a model, behind the cache unless that is turned off. */
export async function openModel(
  config: ProjectConfig | undefined,
  connection: Connection,
  { cache: dir = defaultCacheDir(config), offline = false, note }: CacheChoice,
): Promise<{ model: Model; cache?: CacheLookup }> {
  if (dir !== false) return openCached(connection, { dir, offline, note });
  if (offline)
    fail(
      "invalid-value",
      "`offline` needs the cache.",
      "Turn the cache on, or leave out `offline`.",
    );
  return { model: await connection.open() };
}

/** Offline, a server's model is not opened, and a model file may fail to load. */
async function openCached(
  connection: Connection,
  { dir, offline, note }: OpenCachedOptions,
): Promise<ModelWithCache> {
  const { id, file } = connection;
  if (file === undefined)
    return withCache(offline ? UNOPENED : await connection.open(), { dir, offline, ids: id });

  // One file can export different models, such as one that a variable names.
  let model: Model;
  try {
    model = await connection.open();
  } catch (error) {
    if (!offline) throw error;
    const ids = recordedIds(dir, id, error);
    note?.(`${describeCause(error)} Using the replies that were recorded with this file.`);
    return withCache(UNOPENED, { dir, offline, ids, legacyId: id });
  }
  const ids = cacheIdsOf(model, id);
  return withCache(model, {
    dir,
    offline,
    ids,
    legacyId: id,
    onWrite: () => recordIds(dir, id, ids),
  });
}

const prefixOf = (fileId: string): string => `model-${hashJson(fileId)}-`;

/** Notes which model a file exported, for an offline run in which the file cannot be imported. */
function recordIds(dir: string, fileId: string, ids: CacheIds): void {
  const path = join(dir, `${prefixOf(fileId)}${hashJson(ids)}.json`);
  if (existsSync(path)) return;
  const text = `${JSON.stringify({ v: FORMAT_VERSION, ids })}\n`;
  explainWriteFailure(path, () => writeFileAtomic.sync(path, text, { fsync: false }));
}

/**
 * The ids of a model file that cannot be imported, as when it throws without its key. They are
 * known only if the file has always exported the same model.
 */
function recordedIds(dir: string, fileId: string, importError: unknown): CacheIds {
  const names = existsSync(dir) ? readdirSync(dir) : [];
  const recorded = names
    .filter((name) => name.startsWith(prefixOf(fileId)) && name.endsWith(".json"))
    .map((name) => tryParseJson(readFileSync(join(dir, name), "utf8")));
  if (recorded.length > 1)
    fail(
      "missing-model",
      `The cache has replies of ${recorded.length} models from this model file, and the file cannot say which is meant. ${describeCause(importError)}`,
      "Set the variables that it needs; offline, any text will do for a key.",
    );

  const [only] = recorded;
  return isRecord(only) && only.v === FORMAT_VERSION ? (only.ids as CacheIds) : fileId;
}
