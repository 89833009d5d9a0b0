// The keyboard shortcuts, and the sheet that lists them.
import {
  COLOURINGS,
  OVERLAYS,
  changeSpeed,
  colouring,
  following,
  helpShown,
  seeThrough,
  selection,
  toggleOverlay,
} from "../choices";
import { session } from "../library";
import type { Session } from "../session";
import { showFirstDifference } from "./differences";
import { frameSelection } from "./viewport";

function nudge({ playback }: Session, steps: number): void {
  playback.stop(playback.position.value + steps);
}

function toMark({ a, playback }: Session, forward: boolean): void {
  const now = playback.position.value;
  const mark = forward
    ? a.marks.find(({ position }) => position > now)
    : a.marks.findLast(({ position }) => position < now);
  if (mark) playback.stop(mark.position);
}

/** An action is told which of its keys was pressed. */
const SHORTCUTS: { keys: string[]; does: string; act: (session: Session, which: number, shift: boolean) => unknown }[] =
  [
    { keys: [" "], does: "Play or pause", act: ({ playback }) => playback.toggle() },
    {
      keys: ["ArrowLeft", "ArrowRight"],
      does: "One step; ten with Shift",
      act: (s, which, shift) => nudge(s, (which ? 1 : -1) * (shift ? 10 : 1)),
    },
    { keys: ["Home", "End"], does: "First or last step", act: (s, which) => nudge(s, which ? Infinity : -Infinity) },
    { keys: ["[", "]"], does: "Previous or next mark", act: (s, which) => toMark(s, which === 1) },
    { keys: ["-", "+", "="], does: "Slower or faster", act: (_, which) => changeSpeed(which ? 1 : -1) },
    { keys: ["d"], does: "First difference", act: showFirstDifference },
    { keys: ["f"], does: "Frame the selection, or everything", act: frameSelection },
    { keys: ["g"], does: "Follow the selection", act: () => (following.value = !following.value) },
    {
      keys: ["c"],
      does: "Colour by state, island or speed",
      act: () => (colouring.value = COLOURINGS[COLOURINGS.indexOf(colouring.value) + 1] ?? "state"),
    },
    { keys: ["x"], does: "See through static shapes", act: () => (seeThrough.value = !seeThrough.value) },
    {
      keys: OVERLAYS.map((_, i) => String(i + 1)),
      does: "Overlays",
      act: (_, which) => toggleOverlay(OVERLAYS[which] ?? "game"),
    },
    {
      keys: ["/"],
      does: "Search the objects",
      act: () => document.querySelector<HTMLElement>("[type=search]")?.focus(),
    },
    { keys: ["Escape"], does: "Select nothing", act: () => (selection.value = undefined) },
    { keys: ["?"], does: "This list", act: () => (helpShown.value = true) },
  ];

const GESTURES = [
  ["Drag", "Orbit; pan with Shift or the right button"],
  ["Wheel", "Zoom the view, or the timeline and plots"],
  ["Click", "Select a body; twice to frame it"],
];

const KEY_NAMES: Partial<Record<string, string>> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

export function handleKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (helpShown.value) {
    if (key === "Escape" || key === "?") helpShown.value = false;
  } else if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    if (key === "Escape") target.blur();
  } else if (session.value) {
    const name = key.length === 1 ? key.toLowerCase() : key;
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(name));
    shortcut?.act(session.value, shortcut.keys.indexOf(name), event.shiftKey);
    if (shortcut) event.preventDefault();
  }
}

export const Help = () => (
  <div class="help" onClick={() => (helpShown.value = false)}>
    <dl aria-label="Shortcuts">
      {[...SHORTCUTS, ...GESTURES.map(([gesture = "", does]) => ({ keys: [gesture], does }))].map(({ keys, does }) => (
        <>
          <dt>
            {keys.map((key) => (
              <kbd>{KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key)}</kbd>
            ))}
          </dt>
          <dd>{does}</dd>
        </>
      ))}
    </dl>
  </div>
);
