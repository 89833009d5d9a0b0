// The layout is in docs/network-protocol.md.
const NAME = "LSDESYNC";
const NAME_AT = 8;
const SIDES_AT = 16;
const SIDE_BYTES = 12;
const HEAD_BYTES = SIDES_AT + 2 * SIDE_BYTES;

/** The two replays of a match's desync report, or else the file itself. */
export async function replaysIn(file: File): Promise<File[]> {
  const head = await file.slice(0, HEAD_BYTES).arrayBuffer();
  if (head.byteLength < HEAD_BYTES || new TextDecoder().decode(head.slice(NAME_AT, SIDES_AT)) !== NAME) return [file];
  const numbers = new DataView(head, SIDES_AT);
  let end = HEAD_BYTES;
  const sides = [0, SIDE_BYTES].map((at) => {
    const start = end;
    end += Number(numbers.getBigUint64(at + 4, true));
    return new File([file.slice(start, end)], `seat ${numbers.getUint32(at, true)}`);
  });
  if (end !== file.size) throw new Error(`${file.name}: the desync report is cut short, or has bytes past its end`);
  return sides;
}
