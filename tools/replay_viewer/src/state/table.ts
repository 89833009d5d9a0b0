// A section of a state's image, read through the layout that comes with it. See docs/replay-format.md.
import { printable } from "../text";

export enum FieldType {
  U8,
  U16,
  U32,
  U64,
  Float,
  Fixed,
  Text,
  Asset,
}

const ELEMENT_SIZES = [1, 2, 4, 8, 4, 8, 1, 8] as const;
const FIELD_TYPES = Object.values(FieldType).filter((type) => typeof type === "number");
const decoder = new TextDecoder();

export interface Field {
  name: string;
  type: FieldType;
  count: number;
  offset: number;
}

export type Key = bigint[];

export function compareKeys(a: Key, b: Key): number {
  for (const [i, part] of a.entries()) if (part !== b[i]) return part < (b[i] ?? -1n) ? -1 : 1;
  return a.length - b.length;
}

export class Table {
  readonly name: string;
  readonly fields = new Map<string, Field>();
  readonly keyFields: Field[];
  readonly count: number;
  readonly recordSize: number = 0;
  /** The offset after its last record. */
  readonly end: number;
  private readonly view: DataView;

  constructor(buffer: ArrayBuffer, at: number) {
    const header = new DataView(buffer);
    const byte = () => header.getUint8(at++);
    const name = () => {
      const length = byte();
      return decoder.decode(new Uint8Array(buffer, (at += length) - length, length));
    };
    this.name = name();
    const keyCount = byte();
    for (let left = byte(); left > 0; --left) {
      const field = { name: name(), type: FIELD_TYPES[byte()] ?? FieldType.U8, count: byte(), offset: this.recordSize };
      this.fields.set(field.name, field);
      this.recordSize += field.count * ELEMENT_SIZES[field.type];
    }
    this.keyFields = [...this.fields.values()].slice(0, keyCount);
    this.count = header.getUint32(at, true);
    this.view = new DataView(buffer, at + 4, this.count * this.recordSize);
    this.end = at + 4 + this.view.byteLength;
  }

  /** Here and below, a field that the layout lacks reads as zero. */
  bits(row: number, name: string, element = 0): bigint {
    const field = this.fields.get(name);
    if (!field) return 0n;
    const size = ELEMENT_SIZES[field.type];
    const at = row * this.recordSize + field.offset + element * size;
    if (size === 8) return this.view.getBigUint64(at, true);
    return BigInt(
      size === 4 ? this.view.getUint32(at, true) : size === 2 ? this.view.getUint16(at, true) : this.view.getUint8(at),
    );
  }

  number(row: number, name: string, element = 0): number {
    const field = this.fields.get(name);
    if (!field) return 0;
    const at = row * this.recordSize + field.offset + element * ELEMENT_SIZES[field.type];
    if (field.type === FieldType.Float) return this.view.getFloat32(at, true);
    if (field.type === FieldType.Fixed)
      return this.view.getInt32(at + 4, true) + this.view.getUint32(at, true) / 2 ** 32;
    return Number(this.bits(row, name, element));
  }

  numbers(row: number, name: string): number[] {
    const values = [];
    for (let i = 0; i < (this.fields.get(name)?.count ?? 0); ++i) values.push(this.number(row, name, i));
    return values;
  }

  text(row: number, name: string): string {
    const bytes = this.bytes(row, name);
    return printable(decoder.decode(bytes.subarray(0, bytes.indexOf(0))));
  }

  /** Of one field, or of the whole record. */
  bytes(row: number, name?: string): Uint8Array {
    const field = name === undefined ? undefined : this.fields.get(name);
    const size = field ? field.count * ELEMENT_SIZES[field.type] : name === undefined ? this.recordSize : 0;
    return new Uint8Array(this.view.buffer, this.view.byteOffset + row * this.recordSize + (field?.offset ?? 0), size);
  }

  key(row: number): Key {
    return this.keyFields.map((field) => this.bits(row, field.name));
  }

  find(key: Key): number | undefined {
    let low = 0;
    for (let high = this.count; low < high;) {
      const middle = (low + high) >>> 1;
      const order = compareKeys(this.key(middle), key);
      if (order === 0) return middle;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  /** The table whose key a field holds, if it holds one. */
  target(field: Field): "bodies" | "joints" | undefined {
    if (field.type !== FieldType.U64 || field.count !== 1) return undefined;
    return /^body(_|$)/.test(field.name) ? "bodies" : field.name === "joint" ? "joints" : undefined;
  }
}
