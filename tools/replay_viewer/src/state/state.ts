// A whole state: its tables, and what the viewer knows of their meaning.
import { type Key, Table, compareKeys } from "./table";

const IMAGE_HEADER_SIZE = 12;
const FIRST_COUNTER_KEY = 1n << 63n;
const FIRST_PART_KEY = 3n << 62n;
const RAGDOLL_FAMILY = 1n;
const BODY_DISABLED = 1 << 9;

/** A layout with no name, no field and no record. */
const EMPTY = new Table(new ArrayBuffer(7), 0);

/** Names a record in any state. */
export interface Reference {
  table: string;
  key: Key;
}

export const sameRecord = (a: Reference | undefined, b: Reference): boolean =>
  a?.table === b.table && compareKeys(a.key, b.key) === 0;

export const bodyReference = (key: bigint): Reference => ({ table: "bodies", key: [key] });

/** A part's owner and number, as core/state/part_keys.h packs them. An owner that was hashed cannot be told. */
function partText(key: bigint): string {
  const owner = BigInt.asUintN(42, key >> 16n);
  const owners = [`${owner}`, `~${owner.toString(16)}`, `#${owner}`];
  const family = BigInt.asUintN(2, key >> 60n) === RAGDOLL_FAMILY ? "r" : "";
  return `${family}${owners[Number(BigInt.asUintN(2, key >> 58n))] ?? "?"}/${BigInt.asUintN(16, key)}`;
}

/** Keys from the world's counter are shown as #0, #1 and so on, and those of parts as owner/number. */
export function keyText(key: bigint): string {
  if (key >= FIRST_PART_KEY) return partText(key);
  return key >= FIRST_COUNTER_KEY ? `#${key - FIRST_COUNTER_KEY}` : `${key}`;
}

export type BodyState = "static" | "kinematic" | "awake" | "asleep" | "disabled";

export class State {
  readonly tables = new Map<string, Table>();

  constructor(image: ArrayBuffer) {
    for (let at = IMAGE_HEADER_SIZE; at < image.byteLength;) {
      const table = new Table(image, at);
      this.tables.set(table.name, table);
      at = table.end;
    }
  }

  table(name: string): Table {
    return this.tables.get(name) ?? EMPTY;
  }

  setting(name: string): number {
    return this.table("settings").number(0, name);
  }

  bodyState(row: number): BodyState {
    const bodies = this.table("bodies");
    if (bodies.number(row, "options.flags") & BODY_DISABLED) return "disabled";
    const type = bodies.number(row, "type");
    return type === 0 ? "static" : type === 1 ? "kinematic" : bodies.number(row, "asleep") ? "asleep" : "awake";
  }

  bodyName(key: bigint): string {
    const names = this.table("names");
    const row = names.find([key]);
    return row === undefined ? "" : names.text(row, "text");
  }

  bodyLabel(key: bigint): string {
    return this.bodyName(key) || `body ${keyText(key)}`;
  }

  /** The keys of the bodies that a record is or belongs to. */
  bodiesOf({ table: name, key }: Reference): bigint[] {
    const table = this.table(name);
    const row = table.find(key);
    if (row === undefined) return [];
    if (name === "bodies") return key;
    return [...table.fields.values()].flatMap((field) => {
      const value = table.bits(row, field.name);
      if (table.target(field) === "joints") return this.bodiesOf({ table: "joints", key: [value] });
      return table.target(field) === "bodies" ? [value] : [];
    });
  }

  /** A few words for a record, which need not exist. */
  label({ table, key }: Reference): string {
    const [first = 0n, second = 0n] = key;
    if (table === "bodies") return this.bodyLabel(first);
    if (table === "shapes") return `${this.bodyLabel(first)} · shape ${second}`;
    if (table === "contacts") return `${this.bodyLabel(first)} – ${this.bodyLabel(second)}`;
    return [table === "joints" ? "joint" : table, ...key.map(keyText)].join(" ");
  }

  /** The records of other tables that name this body or joint. */
  related({ table: name, key }: Reference): Reference[] {
    const found: Reference[] = [];
    for (const table of this.tables.values()) {
      const links = [...table.fields.values()].filter((field) => table.target(field) === name);
      for (let row = 0; links.length && row < table.count; ++row)
        if (links.some((field) => table.bits(row, field.name) === key[0]))
          found.push({ table: table.name, key: table.key(row) });
    }
    return found;
  }

  /** For each dynamic body, the lowest key among those that contacts and joints tie it to. */
  islands(): (key: bigint) => bigint {
    const bodies = this.table("bodies");
    const parents = new Map<bigint, bigint>();
    for (let row = 0; row < bodies.count; ++row)
      if (["awake", "asleep"].includes(this.bodyState(row)))
        parents.set(bodies.bits(row, "key"), bodies.bits(row, "key"));
    const root = (key: bigint) => {
      for (let parent = parents.get(key) ?? key; parent !== key; parent = parents.get(key) ?? key) {
        parents.set(key, parents.get(parent) ?? parent);
        key = parent;
      }
      return key;
    };
    for (const table of [this.table("contacts"), this.table("joints")]) {
      for (let row = 0; row < table.count; ++row) {
        const binds = table.name === "joints" ? !table.number(row, "broken") : table.number(row, "point_count") > 0;
        const [a, b] = [root(table.bits(row, "body_a")), root(table.bits(row, "body_b"))];
        if (binds && parents.has(a) && parents.has(b)) parents.set(a < b ? b : a, a < b ? a : b);
      }
    }
    return root;
  }
}
