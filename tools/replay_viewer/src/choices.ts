// What the user has chosen. It outlasts the files that are open.
import { signal } from "@preact/signals";
import type { Reference } from "./state/state";

export const COLOURINGS = ["state", "island", "speed"] as const;
export type Colouring = (typeof COLOURINGS)[number];

/** The engine draws all but the velocities, under these names. */
export const OVERLAYS = [
  "contacts",
  "joints",
  "bounds",
  "velocities",
  "queries",
  "game",
  "characters",
  "vehicles",
  "bonds",
] as const;
export type Overlay = (typeof OVERLAYS)[number];

export const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

export const colouring = signal<Colouring>("state");
export const overlays = signal<Overlay[]>(["joints", "characters", "queries", "game"]);
export const seeThrough = signal(false);
export const following = signal(false);
export const speed = signal(1);
export const selection = signal<Reference>();

export const panel = signal<"inspector" | "step" | "differences" | "file">("inspector");
export const exactValues = signal(false);
export const helpShown = signal(false);
export const problem = signal<string>();

export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

export function toggleOverlay(overlay: Overlay): void {
  overlays.value = toggled(overlays.value, overlay);
}

export function changeSpeed(notches: number): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + notches] ?? speed.value;
}

export function inspect(reference: Reference | undefined): void {
  selection.value = reference;
  if (reference) panel.value = "inspector";
}
