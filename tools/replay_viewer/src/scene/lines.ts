// Overlays. What a shape hides is drawn faintly, as contacts and joints mostly lie within shapes.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  GreaterDepth,
  Group,
  LineBasicMaterial,
  LineSegments,
  Points,
  PointsMaterial,
  Vector3,
} from "three";
import type { View } from "../session";
import { rotationOf, vectorOf } from "./solids";

/** Six floats and a colour. */
const LINE_WORDS = 7;
/** A line of this colour starts at a contact point. */
const CONTACT_COLOUR = 0xf0e442;
const VELOCITY_SECONDS = 0.25;
const VELOCITY_COLOUR = 0xffffff;

/** From each awake body's centre of mass, in the engine's encoding. */
export function velocityLines({ a: { state }, origin }: View): ArrayBuffer {
  const bodies = state.table("bodies");
  const floats = new Float32Array(bodies.count * LINE_WORDS);
  const words = new Uint32Array(floats.buffer);
  let at = 0;
  for (let row = 0; row < bodies.count; ++row) {
    const velocity = vectorOf(bodies, row, "velocity");
    if (!velocity.lengthSq()) continue;
    const centre = vectorOf(bodies, row, "center").applyQuaternion(rotationOf(bodies, row));
    centre.add(vectorOf(bodies, row, "position").sub(new Vector3(...origin))).toArray(floats, at);
    centre.addScaledVector(velocity, VELOCITY_SECONDS).toArray(floats, at + 3);
    words[at + 6] = VELOCITY_COLOUR;
    at += LINE_WORDS;
  }
  return floats.buffer.slice(0, 4 * at);
}

const OVER = { vertexColors: true, transparent: true, depthWrite: false };

export class Lines extends Group {
  private readonly seen = new LineSegments(undefined, new LineBasicMaterial(OVER));
  private readonly hidden = new LineSegments(
    undefined,
    new LineBasicMaterial({ ...OVER, opacity: 0.45, depthFunc: GreaterDepth }),
  );
  private readonly dots = new Points(
    undefined,
    new PointsMaterial({ ...OVER, size: 4, sizeAttenuation: false, depthTest: false }),
  );

  constructor() {
    super();
    for (const part of [this.seen, this.hidden, this.dots])
      this.add(Object.assign(part, { frustumCulled: false, renderOrder: 2 }));
  }

  show(blocks: ArrayBuffer[]): void {
    const count = blocks.reduce((sum, block) => sum + block.byteLength / (4 * LINE_WORDS), 0);
    const [positions, colours] = [new Float32Array(6 * count), new Float32Array(6 * count)];
    const colour = new Color();
    const contactPoints = [];
    let to = 0;
    for (const block of blocks) {
      const [floats, words] = [new Float32Array(block), new Uint32Array(block)];
      for (let at = 0; at < words.length; at += LINE_WORDS, to += 6) {
        positions.set(floats.subarray(at, at + 6), to);
        colour.setHex(words[at + 6] ?? 0).toArray(colours, to);
        colour.toArray(colours, to + 3);
        if (words[at + 6] === CONTACT_COLOUR) contactPoints.push(to / 3);
      }
    }
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(positions, 3));
    geometry.setAttribute("color", new BufferAttribute(colours, 3));
    for (const part of [this.seen, this.dots]) part.geometry.dispose();
    this.seen.geometry = this.hidden.geometry = geometry;
    this.dots.geometry = new BufferGeometry().setIndex(contactPoints);
    this.dots.geometry.attributes = geometry.attributes;
    this.visible = count > 0;
  }
}
