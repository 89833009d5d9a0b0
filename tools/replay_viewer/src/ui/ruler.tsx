// What the timeline and the plots share: the span of positions, the playhead, scrubbing and zooming.
import type { ComponentChildren } from "preact";
import type { Playback } from "../playback";

const NARROWEST_SPAN = 20;

export function positionAt(event: MouseEvent & { currentTarget: HTMLElement }, { span: [from, to] }: Playback): number {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return from + ((event.clientX - left) / width) * (to - from);
}

export const placeOf = (position: number, { span: [from, to] }: Playback) => ({
  left: `${(100 * (position - from)) / (to - from)}%`,
});

const Playhead = ({ playback }: { playback: Playback }) => (
  <i class="playhead" style={placeOf(playback.position.value, playback)} />
);

export function Ruler({ playback, children }: { playback: Playback; children?: ComponentChildren }) {
  const scrub = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    const [from, to] = playback.span;
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      playback.stop(Math.max(Math.ceil(from), Math.min(positionAt(event, playback), Math.floor(to))));
  };
  const zoom = (event: WheelEvent & { currentTarget: HTMLElement }) => {
    event.preventDefault();
    const [from, to] = playback.span;
    const pivot = positionAt(event, playback);
    const size = Math.max(NARROWEST_SPAN, (to - from) * 1.002 ** event.deltaY);
    playback.zoomTo(pivot - ((pivot - from) * size) / (to - from) + (event.deltaX * size) / 1000, size);
  };
  return (
    <div class="ruler" onPointerDown={scrub} onPointerMove={scrub} onWheel={zoom}>
      {children}
      <Playhead playback={playback} />
    </div>
  );
}

/** Up to `count` ranges of whole positions that together cover the span. */
export function columns([from, to]: [number, number], count: number): [number, number][] {
  const first = Math.floor(from);
  const size = Math.ceil((to + 1 - first) / count);
  return Array.from({ length: Math.ceil((Math.ceil(to) + 1 - first) / size) }, (_, i) => [
    first + i * size,
    first + (i + 1) * size,
  ]);
}
