// The model of a command line behind its cache.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type CacheIds, cacheIdsOf, withCache } from "../../commands/eval/cache/cached-model.js";
import { hashJson } from "../../commands/eval/cache/reply-store.js";
import { fail, reasonOf } from "../../core/errors.js";
import { isRecord, tryJson } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { writing } from "../../project/write.js";
import { printableLine, say } from "../shared/terminal.js";
import type { Connection } from "./connect.js";

const FORMAT_VERSION = 1;

/** Stands in offline, where the model is never asked and so needs no key. */
const UNOPENED: Model = {
  stream: () => fail("missing-model", "No model is asked offline.", "Leave out --offline."),
};

export async function openCached(
  connection: Connection,
  dir: string,
  offline: boolean,
): Promise<Model> {
  const { id, isFile } = connection;
  if (!isFile)
    return withCache(offline ? UNOPENED : await connection.open(), { dir, offline, ids: id }).model;

  // One file can export different models, such as one that a variable names.
  let model: Model;
  try {
    model = await connection.open();
  } catch (error) {
    if (!offline) throw error;
    return withCache(UNOPENED, { dir, offline, ids: recordedIds(dir, id, error), legacyId: id }).model;
  }
  const ids = cacheIdsOf(model, id);
  return withCache(model, {
    dir,
    offline,
    ids,
    legacyId: id,
    onWrite: () => recordIds(dir, id, ids),
  }).model;
}

const prefixOf = (fileId: string): string => `model-${hashJson(fileId)}-`;

/** Notes which model a file exported, for an offline run in which the file cannot be imported. */
function recordIds(dir: string, fileId: string, ids: CacheIds): void {
  const path = join(dir, `${prefixOf(fileId)}${hashJson(ids)}.json`);
  if (existsSync(path)) return;
  const text = `${JSON.stringify({ v: FORMAT_VERSION, ids })}\n`;
  writing(path, () => writeFileAtomic.sync(path, text, { fsync: false }));
}

/** A model file may refuse to load without its key. Its model is known if it has only had one. */
function recordedIds(dir: string, fileId: string, importError: unknown): CacheIds {
  const names = existsSync(dir) ? readdirSync(dir) : [];
  const recorded = names
    .filter((name) => name.startsWith(prefixOf(fileId)) && name.endsWith(".json"))
    .map((name) => tryJson(readFileSync(join(dir, name), "utf8")));
  if (recorded.length > 1)
    fail(
      "missing-model",
      `The cache has replies of ${recorded.length} models from this model file, and the file cannot say which is meant. ${reasonOf(importError)}`,
      "Set the variables that it needs; offline, any text will do for a key.",
    );
  say(
    printableLine(`${reasonOf(importError)} Using the replies that were recorded with this file.`),
  );
  const [only] = recorded;
  return isRecord(only) && only.v === FORMAT_VERSION ? (only.ids as CacheIds) : fileId;
}
