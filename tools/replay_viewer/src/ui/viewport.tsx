import { effect, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import {
  COLOURINGS,
  OVERLAYS,
  colouring,
  following,
  inspect,
  overlays,
  seeThrough,
  selection,
  toggleOverlay,
} from "../choices";
import { scenesOpened, session as shownSession } from "../library";
import { legend } from "../scene/colours";
import { Picture } from "../scene/picture";
import type { Session, View } from "../session";
import { bodyReference } from "../state/state";
import { Swatch, Toggle } from "./controls";

/** Pixels that the pointer may move in a click. */
const CLICK_SLOP = 4;

const SOURCES: Partial<Record<string, [string, string]>> = {
  simulated: ["simulated here", "This browser computed this state."],
  recorded: ["as recorded", "This state is the file's own: a keyframe, or a trace."],
  approximate: ["approximate", "Simulated here from the last keyframe. The recording machine had another state."],
};

let picture: Picture | undefined;

const selectedBodies = (view?: View) => (selection.value && view?.a.state.bodiesOf(selection.value)) ?? [];

export function frameSelection({ view }: Session): void {
  picture?.frame(selectedBodies(view.value));
}

/** Keeps the picture up to date with whichever session is open. */
function connect(canvas: HTMLCanvasElement): () => void {
  const own = (picture = new Picture(canvas, (origin) => {
    const wanted = shownSession.value?.origin;
    if (wanted && wanted.value.join() !== origin.toArray().join()) wanted.value = origin.toArray();
  }));
  let framed = 0;
  return effect(() => {
    const view = shownSession.value?.view.value;
    if (!view) return;
    const look = { colouring: colouring.value, overlays: overlays.value, seeThrough: seeThrough.value };
    own.show(view, { ...look, selected: selectedBodies(view), following: following.value });
    // A game may begin its recording with an empty world.
    if (framed === scenesOpened.value || !view.a.solids.length) return;
    framed = scenesOpened.value;
    seeThrough.value = own.frameScene();
  });
}

function Caption({ session }: { session: Session }) {
  const view = session.view.value;
  if (!view) return null;
  const sides = session.b ? [view.a, view.b] : [view.a];
  return (
    <div class="caption" data-step={view.a.state.setting("step")}>
      <div class="legend">
        {legend(view, colouring.value).map(([label, colour]) => (
          <span>
            <Swatch colour={colour} />
            {label}
          </span>
        ))}
      </div>
      <div class="hashes">
        {sides.map((frame, side) => (
          <div title={frame && SOURCES[frame.source]?.[1]}>
            <span class={`source ${frame?.source ?? ""}`}>
              {frame ? SOURCES[frame.source]?.[0] : "lacks this step"}
            </span>
            {frame && <code title="The state's hash">{frame.hash}</code>}
            {session.b && <b class={side ? "side b" : "side a"}>{side ? "B" : "A"}</b>}
          </div>
        ))}
      </div>
    </div>
  );
}

const Toolbar = ({ session }: { session: Session }) => (
  <div class="toolbar">
    <div role="group" aria-label="Colour by">
      {COLOURINGS.map((each) => (
        <Toggle on={colouring.value === each} title={`Colour by ${each} (C)`} onClick={() => (colouring.value = each)}>
          {each}
        </Toggle>
      ))}
    </div>
    <div role="group" aria-label="Overlays">
      {OVERLAYS.map((each, i) => (
        <Toggle on={overlays.value.includes(each)} title={`Overlay (${i + 1})`} onClick={() => toggleOverlay(each)}>
          {each === "game" ? "debug lines" : each}
        </Toggle>
      ))}
    </div>
    <div role="group" aria-label="Camera">
      <Toggle
        on={seeThrough.value}
        title="See through static shapes (X)"
        onClick={() => (seeThrough.value = !seeThrough.value)}
      >
        x-ray
      </Toggle>
      <Toggle
        on={following.value}
        title="Follow the selection (G)"
        onClick={() => (following.value = !following.value)}
      >
        follow
      </Toggle>
      <button class="toggle" title="Frame the selection, or everything (F)" onClick={() => frameSelection(session)}>
        frame
      </button>
    </div>
  </div>
);

export function Viewport({ session }: { session: Session }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pressed = useRef({ x: 0, y: 0 });
  const failed = useSignal(false);
  useEffect(() => {
    try {
      return canvas.current ? connect(canvas.current) : undefined;
    } catch {
      failed.value = true;
      return undefined;
    }
  }, []);
  const click = (event: MouseEvent) => {
    if (Math.hypot(event.clientX - pressed.current.x, event.clientY - pressed.current.y) > CLICK_SLOP) return;
    const body = picture?.bodyAt(event);
    inspect(body === undefined ? undefined : bodyReference(body));
  };
  return (
    <section class="viewport" aria-label="Scene">
      <canvas
        ref={canvas}
        onPointerDown={({ clientX: x, clientY: y }) => (pressed.current = { x, y })}
        onClick={click}
        onDblClick={() => frameSelection(session)}
      />
      {failed.value ? (
        <p class="empty">The 3D view needs WebGL 2, which this browser refuses. The rest works.</p>
      ) : (
        <Toolbar session={session} />
      )}
      <Caption session={session} />
    </section>
  );
}
