// Finds the file that the path under the cursor names.
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { type Location, Range } from "vscode-languageserver";
import { type Cursor, namesFile } from "./cursor.js";
import { scalarAt } from "./scalars.js";

export function findDefinition({ document, offset, file, project }: Cursor): Location | undefined {
  const scalar = scalarAt(document.getText(), offset);
  if (!scalar || !namesFile(scalar.path)) return undefined;
  const target = project.disk.resolve(scalar.text, dirname(file));
  if (project.disk.kindOf(target) !== "file") return undefined;
  return { uri: pathToFileURL(target).href, range: Range.create(0, 0, 0, 0) };
}
