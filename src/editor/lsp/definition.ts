// Finds the file that the path under the cursor names.
import { pathToFileURL } from "node:url";
import { type Location, Range } from "vscode-languageserver";
import { type Cursor, namesFile, resolveWritten } from "./cursor.js";
import { scalarAt } from "./scalars.js";

export function findDefinition(cursor: Cursor): Location | undefined {
  const { document, offset, project } = cursor;
  const scalar = scalarAt(document.getText(), offset);
  if (!scalar || !namesFile(scalar.path)) return undefined;
  const target = resolveWritten(cursor, scalar.text);
  if (target === undefined || project.disk.kindOf(target) !== "file") return undefined;
  return { uri: pathToFileURL(target).href, range: Range.create(0, 0, 0, 0) };
}
