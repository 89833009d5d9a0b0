// The records in which two states differ.
import type { Reference, State } from "./state";
import { type Table, compareKeys } from "./table";

export interface Changed extends Reference {
  /** The fields that differ, or the one side that has the record. */
  what: string[] | "only in A" | "only in B";
}

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

function compareTables(table: string, a: Table, b: Table, found: Changed[]): void {
  for (let i = 0, j = 0; i < a.count || j < b.count;) {
    const order = i === a.count ? 1 : j === b.count ? -1 : compareKeys(a.key(i), b.key(j));
    if (order < 0) found.push({ table, key: a.key(i), what: "only in A" });
    else if (order > 0) found.push({ table, key: b.key(j), what: "only in B" });
    else if (!sameBytes(a.bytes(i), b.bytes(j))) {
      const what = [...a.fields.keys()].filter((name) => !sameBytes(a.bytes(i, name), b.bytes(j, name)));
      found.push({ table, key: a.key(i), what });
    }
    if (order <= 0) ++i;
    if (order >= 0) ++j;
  }
}

export function compareStates(a: State, b: State): Changed[] {
  const found: Changed[] = [];
  for (const name of new Set([...a.tables.keys(), ...b.tables.keys()]))
    compareTables(name, a.table(name), b.table(name), found);
  return found;
}

/** The keys of the bodies that differ in themselves or in a shape. */
export const changedBodies = (changes: Changed[]): Set<bigint> =>
  new Set(changes.filter(({ table }) => table === "bodies" || table === "shapes").map(({ key }) => key[0] ?? 0n));
