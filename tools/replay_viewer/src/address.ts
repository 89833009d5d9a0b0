// The step and the selection, kept after the # of the page's address.
import { selection } from "./choices";
import type { Session } from "./session";

/** Browsers refuse a page that changes its address at every frame. */
const SETTLE_MS = 200;

/** Returns whether it names a step. */
export function readAddress({ a, playback }: Session, hash: string): boolean {
  const parts = new URLSearchParams(hash.slice(1));
  const [table, ...key] = parts.get("select")?.split("/") ?? [];
  selection.value = table && key.every((part) => /^\d{1,20}$/.test(part)) ? { table, key: key.map(BigInt) } : undefined;
  const step = parts.get("step") ?? "";
  const position = /^\d+$/.test(step)
    ? a.positionOf({ step: Number(step), pass: Number(parts.get("pass")) })
    : undefined;
  if (position !== undefined) playback.stop(position);
  return position !== undefined;
}

/** For an effect: returns the function that cancels the write. */
export function writeAddress({ a, playback }: Session): () => void {
  const [position, selected] = [playback.position.value, selection.value];
  const timer = setTimeout(() => {
    const { step, pass } = a.momentAt(position);
    const select = selected ? `&select=${[encodeURIComponent(selected.table), ...selected.key].join("/")}` : "";
    history.replaceState(null, "", `#step=${step}${pass ? `&pass=${pass}` : ""}${select}`);
  }, SETTLE_MS);
  return () => clearTimeout(timer);
}
