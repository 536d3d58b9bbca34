import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  isExpressionWithTypeArguments,
  isTypeAliasDeclaration,
  isTypeReferenceNode,
} from "typescript/ast/is";
import { API, ModuleKind, SymbolFlags } from "typescript/sync";
import { afterAll, expect, test } from "vitest";

/** Types that only compute other types, or that copy part of an SDK, whose own types users have. */
const HELPER_FILES = /\/(?:agent\/builder-types|adapters\/(?:claude-[\w-]+|mcp[\w-]*))\.d\.ts$/;
/** Short names for the type of one property, which `Hooks["run"]` and the like can reach. */
const SHORTHANDS = /^(?:OutcomeListener|\w*Condition)$/;

const entries = Object.entries<any>(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter(([, { types }]) => types)
  .map(([subpath, { types }]) => [subpath.replace(".", "slotwise"), resolve(types)] as const);

const api = new API({ cwd: process.cwd() });
const program = api.createProgram(
  entries.map(([, file]) => file),
  { module: ModuleKind.NodeNext, strict: true, skipLibCheck: true, types: ["node"] },
);
const { checker } = program.getProject();
afterAll(() => api.close());

const unalias = (symbol: any) =>
  symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

const exportsOf = (file: string) =>
  checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!)
    .map(unalias);

/** The types that a function, or the members of a class or an interface and of its bases, name. */
function typesNamedBy(symbol: any): any[] {
  const found: any[] = [];
  const symbolAt = (node: any) => unalias(checker.getSymbolAtLocation(node));
  function visit(node: any): void {
    if (isExpressionWithTypeArguments(node)) {
      const base = symbolAt(node.expression);
      if (isOurs(base)) found.push(...typesNamedBy(base));
      return;
    }
    if (isTypeReferenceNode(node)) found.push(symbolAt(node.typeName));
    node.forEachChild(visit);
  }
  for (const declaration of symbol.declarations) {
    const node = declaration.resolve();
    if (!isTypeAliasDeclaration(node)) visit(node);
  }
  return found.filter((type) => isOurs(type) && !(type.flags & SymbolFlags.TypeParameter));
}

const isOurs = (symbol: any) =>
  symbol.declarations.some(({ path }: any) => !path.includes("/node_modules/"));

const isHelper = (symbol: any) =>
  SHORTHANDS.test(symbol.name) || HELPER_FILES.test(symbol.declarations[0].path);

test.each(entries)("the types in the signatures of %s can be imported", (_name, file) => {
  const own = exportsOf(file);
  const importable = new Set(
    [...own, ...exportsOf(resolve("dist/types/runtime.d.ts"))].map(({ id }) => id),
  );
  const missing = own
    .flatMap(typesNamedBy)
    .filter((type) => !importable.has(type.id) && !isHelper(type));
  expect([...new Set(missing.map(({ name }) => name))]).toEqual([]);
});

test("the search finds the types of inherited methods", () => {
  const agent = exportsOf(resolve("dist/types/index.d.ts")).find(({ name }) => name === "Agent");
  expect(typesNamedBy(agent).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["ShapeInput", "Rule", "ParseOptions"]),
  );
});
