import { Color } from "three";
import type { Colouring } from "../choices";
import type { View } from "../session";
import { brief } from "../text";
import { PLANE, type Solid, vectorOf } from "./solids";

export const ROLES = {
  awake: "#f0a53a",
  asleep: "#4f8fdd",
  kinematic: "#6fd3e6",
  static: "#7c8698",
  sensor: "#3fcf9a",
  disabled: "#4a5160",
};
const DIFFERS = "#ff5c7a";
export const GHOST = "#7fe3ff";
/** Static shapes that reach this many metres are darker, so that walls and props stand out on them. */
const GROUND_SIZE = 30;
const GROUND = "#424b5c";
const SAME = "#a9b1c0";

/** From rest to FASTEST, each stop four times as fast as the one before. */
const SPEED_STOPS = ["#3d4f9e", "#2f9bc1", "#58cf8a", "#f2dd4b", "#f2643c"];
const FASTEST = 16;

const known = new Map<string, Color>();

export function colour(name: string): Color {
  const found = known.get(name) ?? new Color(name);
  known.set(name, found);
  return found;
}

/** Where two replays differ, all that moves is grey but for the bodies that do. */
export function stateColour(changed: Set<bigint>, body: bigint, role: keyof typeof ROLES): string {
  if (changed.has(body)) return DIFFERS;
  return changed.size && role !== "static" ? SAME : ROLES[role];
}

/** From 0 to 1, and far apart for neighbouring keys. */
const scatter = (key: bigint) => (Number(key % 4093n) * 0.618034) % 1;

export function speedColour(result: Color, speed: number): Color {
  const last = SPEED_STOPS.length - 1;
  const place = Math.max(0, Math.min(last + Math.log2(speed / FASTEST) / 2, last));
  const stop = (index: number) => colour(SPEED_STOPS[index] ?? "");
  return result.lerpColors(stop(Math.floor(place)), stop(Math.ceil(place)), place % 1);
}

/** The colour that it returns is valid until the next call. Shades vary, so that bodies that touch can be told apart. */
export function painter({ a: { state }, changed }: View, colouring: Colouring): (solid: Solid) => Color {
  const result = new Color();
  const islandOf = colouring === "island" ? state.islands() : undefined;
  const unit = state.setting("length_scale");
  return ({ body, row, role, geometry, scale, brightness = 1 }) => {
    const isGround = geometry === PLANE || scale.length() * (geometry.boundingSphere?.radius ?? 1) > GROUND_SIZE * unit;
    if (colouring === "state" && changed.has(body)) result.copy(colour(DIFFERS));
    else if (role === "static") return colour(isGround ? GROUND : ROLES.static);
    else if (role === "sensor") return colour(ROLES.sensor);
    else if (colouring === "state") result.copy(colour(stateColour(changed, body, role)));
    else if (islandOf) result.setHSL(scatter(islandOf(body)), 0.8, role === "asleep" ? 0.18 : 0.4);
    else speedColour(result, vectorOf(state.table("bodies"), row, "velocity").length() / unit);
    return result.multiplyScalar(brightness * (0.72 + 0.36 * scatter(body)));
  };
}

/** Labels and their colours. */
export function legend({ changed }: View, colouring: Colouring): [string, string][] {
  const ghost: [string, string][] = changed.size ? [["as in B", GHOST]] : [];
  if (colouring === "island") return ghost;
  if (colouring === "state")
    return changed.size ? [["differs", DIFFERS], ...ghost, ["same", SAME]] : Object.entries(ROLES).slice(0, -1);
  const label = (i: number) => (i ? `${brief(FASTEST / 4 ** (SPEED_STOPS.length - 1 - i))} m/s` : "still");
  return [...SPEED_STOPS.map((stop, i): [string, string] => [label(i), stop]), ...ghost];
}
