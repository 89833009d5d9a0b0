// A field's values as text.
import { brief } from "../text";
import { keyText } from "./state";
import { type Field, FieldType, type Table } from "./table";

const EVENTS = [
  "contact end",
  "contact begin",
  "hit",
  "sensor exit",
  "sensor enter",
  "wake",
  "sleep",
  "move",
  "joint break",
  "character touch",
  "bond break",
  "split",
  "debris gone",
];

/** The names of each table's `type`. */
const TYPES = new Map([
  ["bodies", ["static", "kinematic", "dynamic"]],
  ["shapes", ["sphere", "capsule", "box", "hull", "cylinder", "cone", "plane", "mesh", "height field", "solid mesh"]],
  ["joint_frames", ["ball", "fixed", "hinge", "slider", "distance", "six-dof"]],
  ["events", EVENTS],
  ["notices", EVENTS],
]);

export const shapeTypeName = (type: number): string | undefined => TYPES.get("shapes")?.[type];

export const typeName = (table: Table, row: number): string | undefined =>
  TYPES.get(table.name)?.[table.number(row, "type")];

export const isNumeric = (field: Field): boolean => field.type !== FieldType.Text && field.type !== FieldType.Asset;

export const isReal = (field: Field): boolean => field.type === FieldType.Float || field.type === FieldType.Fixed;

/** "x" or "7"; nothing for a field of one element. */
export function elementName(field: Field, element: number): string {
  if (field.count === 1 || !isNumeric(field)) return "";
  return isReal(field) && field.count <= 4 ? "xyzw".charAt(element) : String(element);
}

/** The fewest digits that read back as the same binary32. */
function floatText(value: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) ++digits;
  return String(Number(value.toPrecision(digits)));
}

/** Ten decimals tell any two fixed-point numbers apart. */
function fixedText(bits: bigint): string {
  const signed = BigInt.asIntN(64, bits);
  const scaled = ((signed < 0n ? -signed : signed) * 10n ** 10n + (1n << 31n)) >> 32n;
  const digits = String(scaled).padStart(11, "0");
  return `${signed < 0n ? "-" : ""}${digits.slice(0, -10)}.${digits.slice(-10)}`.replace(/\.?0*$/, "");
}

const hex = (bits: bigint, digits: number) => bits.toString(16).padStart(digits, "0");

export function valueText(table: Table, row: number, field: Field, element: number, exact: boolean): string {
  const bits = table.bits(row, field.name, element);
  if (field.type === FieldType.Text) return table.text(row, field.name);
  if (field.type === FieldType.Asset) return bits ? hex(table.bits(row, field.name, 1), 16) + hex(bits, 16) : "none";
  if (isReal(field) && !exact) return brief(table.number(row, field.name, element));
  if (field.type === FieldType.Float) return floatText(table.number(row, field.name, element));
  if (field.type === FieldType.Fixed) return fixedText(bits);
  if (/(^|\.)(flags|mask|category)$/.test(field.name)) return `0x${hex(bits, 1)}`;
  if (!exact && (table.target(field) || field.name === "key")) return keyText(bits);
  return (field.name === "type" ? typeName(table, row) : undefined) ?? String(bits);
}

export const bitsText = (field: Field, bits: bigint): string =>
  `0x${hex(bits, field.type === FieldType.Float ? 8 : 16)}`;

/** How many representable numbers apart two floats, or two fixed-point numbers, are. */
export function ulps(field: Field, a: bigint, b: bigint): bigint {
  const rank = (bits: bigint) =>
    field.type === FieldType.Fixed ? BigInt.asIntN(64, bits) : bits >> 31n ? -BigInt.asUintN(31, bits) : bits;
  return rank(a) > rank(b) ? rank(a) - rank(b) : rank(b) - rank(a);
}
