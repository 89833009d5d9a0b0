// Numbers and messages, for people.

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const grouped = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

export function byteSize(bytes: number): string {
  if (bytes < 1e3) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** At most nine characters. */
export function brief(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e8) return String(value);
  return size < 1e-3 || size >= 1e8
    ? value.toExponential(size < 1e-9 ? 1 : 2)
    : String(Number(value.toFixed(size < 100 ? 4 : size < 1e5 ? 2 : 0)));
}

export function clock(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

/** Control characters, and those that reorder the text around them, read as "?". */
export const printable = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "?");

/** Text that a spreadsheet could take for a formula gets a leading apostrophe. */
export function csv(rows: (string | number)[][]): string {
  const quoted = (text: string) => `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const cell = (value: string | number) =>
    typeof value === "string" ? quoted(value) : Number.isNaN(value) ? "" : value;
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}
