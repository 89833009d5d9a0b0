// A state's shapes, as placed copies of a few geometries.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CylinderGeometry,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { BodyState, State } from "../state/state";
import type { Table } from "../state/table";
import { shapeTypeName } from "../state/values";

const SHAPE_SENSOR = 1;
const EXTRA_SOLID_SIZE = 60;
const SIDES = 24;

export const PLANE = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
const BOX = new BoxGeometry(2, 2, 2);
const SPHERE = new SphereGeometry(1, SIDES, SIDES / 2);
const DOME = new SphereGeometry(1, SIDES, SIDES / 4, 0, 2 * Math.PI, 0, Math.PI / 2);
const TUBE = new CylinderGeometry(1, 1, 2, SIDES, 1, true);
const CYLINDER = new CylinderGeometry(1, 1, 2, SIDES);
const CONE = new CylinderGeometry(0, 1, 2, SIDES);
const UPSIDE_DOWN = new Quaternion(1, 0, 0, 0);

/** In the world's frame. A capsule is three. */
export interface Solid {
  body: bigint;
  /** The body's, in its table. */
  row: number;
  role: BodyState | "sensor";
  geometry: BufferGeometry;
  position: Vector3;
  rotation: Quaternion;
  scale: Vector3;
  /** Of its colour; 1 if absent. */
  brightness?: number;
}

export const vectorOf = (table: Table, row: number, field: string): Vector3 =>
  new Vector3(table.number(row, field, 0), table.number(row, field, 1), table.number(row, field, 2));

export const rotationOf = (table: Table, row: number): Quaternion =>
  new Quaternion().fromArray(table.numbers(row, "rotation"));

/** The shape's solids, or none if its triangles must come from the engine. */
function primitives(type: number, radius: number, half: Vector3, base: Solid): Solid[] {
  const ball = new Vector3().setScalar(radius);
  const column = new Vector3(radius, half.y, radius);
  switch (shapeTypeName(type)) {
    case "sphere":
      return [{ ...base, geometry: SPHERE, scale: ball }];
    case "box":
      return [{ ...base, geometry: BOX, scale: half }];
    case "cylinder":
      return [{ ...base, geometry: CYLINDER, scale: column }];
    case "cone":
      return [{ ...base, geometry: CONE, scale: column }];
    case "plane":
      return [{ ...base, geometry: PLANE }];
    case "capsule": {
      const top = new Vector3(0, half.y, 0).applyQuaternion(base.rotation);
      const dome = { ...base, geometry: DOME, scale: ball };
      const ends = [
        { ...dome, position: base.position.clone().add(top) },
        { ...dome, position: base.position.clone().sub(top), rotation: base.rotation.clone().multiply(UPSIDE_DOWN) },
      ];
      return half.y > 0 ? [...ends, { ...base, geometry: TUBE, scale: column }] : ends;
    }
    default:
      return [];
  }
}

/** The solids that are no shapes, from the engine's bytes. See docs/viewer-engine.md. */
export function extraSolids(state: State, bytes: ArrayBuffer): Solid[] {
  const bodies = state.table("bodies");
  const view = new DataView(bytes);
  const solids: Solid[] = [];
  for (let at = 0; at + EXTRA_SOLID_SIZE <= bytes.byteLength; at += EXTRA_SOLID_SIZE) {
    const body = view.getBigUint64(at, true);
    const row = bodies.find([body]);
    if (row === undefined || state.bodyState(row) === "disabled") continue;
    const floats = new Float32Array(bytes, at + 12, 12);
    const turn = rotationOf(bodies, row);
    const base: Solid = {
      body,
      row,
      role: state.bodyState(row),
      geometry: BOX,
      position: new Vector3()
        .fromArray(floats, 4)
        .applyQuaternion(turn)
        .add(vectorOf(bodies, row, "position")),
      rotation: turn.multiply(new Quaternion().fromArray(floats, 7)),
      scale: new Vector3(1, 1, 1),
      brightness: floats[11] ?? 1,
    };
    solids.push(...primitives(view.getUint32(at + 8, true), floats[0] ?? 0, new Vector3().fromArray(floats, 1), base));
  }
  return solids;
}

/** For each edited height field, a number that changes with its edits. */
function editDigests(tiles: Table): Map<string, number> {
  const digests = new Map<string, number>();
  for (let row = 0; row < tiles.count; ++row) {
    const shape = tiles.key(row).slice(0, 2).join();
    digests.set(
      shape,
      tiles.bytes(row).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), digests.get(shape) ?? 1),
    );
  }
  return digests;
}

/** Keeps the triangles of hulls, meshes and height fields. */
export class Meshes {
  private readonly kept = new Map<string, BufferGeometry>();
  private readonly used = new Set<string>();

  async solidsOf(state: State, triangles: (shapes: [bigint, number][]) => Promise<ArrayBuffer[]>): Promise<Solid[]> {
    const [bodies, shapes] = [state.table("bodies"), state.table("shapes")];
    const edits = editDigests(state.table("tiles"));
    const solids: Solid[] = [];
    const missing: { shape: [bigint, number]; solid: Solid }[] = [];
    // Both tables are in the order of the bodies' keys.
    for (let shape = 0, row = 0; shape < shapes.count; ++shape) {
      const body = shapes.bits(shape, "body");
      while (bodies.bits(row, "key") < body) ++row;
      const bodyState = state.bodyState(row);
      if (bodyState === "disabled") continue;
      const turn = rotationOf(bodies, row);
      const scale = vectorOf(shapes, shape, "scale");
      const solid: Solid = {
        body,
        row,
        role: shapes.number(shape, "flags") & SHAPE_SENSOR ? "sensor" : bodyState,
        geometry: BOX,
        position: vectorOf(shapes, shape, "position")
          .applyQuaternion(turn)
          .add(vectorOf(bodies, row, "position")),
        rotation: turn.multiply(rotationOf(shapes, shape)),
        scale: new Vector3(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z)),
      };
      const half = vectorOf(shapes, shape, "half_extents");
      const parts = primitives(shapes.number(shape, "type"), shapes.number(shape, "radius"), half, solid);
      solids.push(...(parts.length ? parts : [solid]));
      if (parts.length) continue;

      // Instances cannot mirror, so each pattern of signs has a geometry of its own.
      const name = [
        shapes.bytes(shape, "asset"),
        scale.toArray().map(Math.sign),
        edits.get(shapes.key(shape).join()),
      ].join(" ");
      if (!this.kept.has(name)) missing.push({ shape: [body, shapes.number(shape, "number")], solid });
      solid.geometry = this.kept.get(name) ?? new BufferGeometry();
      this.kept.set(name, solid.geometry);
      this.used.add(name);
    }
    const corners = missing.length ? await triangles(missing.map(({ shape }) => shape)) : [];
    for (const [
      i,
      {
        solid: { geometry, scale },
      },
    ] of missing.entries()) {
      geometry.setAttribute("position", new BufferAttribute(new Float32Array(corners[i] ?? new ArrayBuffer(0)), 3));
      geometry.scale(1 / scale.x, 1 / scale.y, 1 / scale.z).computeVertexNormals();
      geometry.computeBoundingSphere();
    }
    return solids;
  }

  /** Frees those that no state has needed since the last call. */
  forgetUnused(): void {
    for (const [name, geometry] of this.kept) {
      if (this.used.has(name)) continue;
      geometry.dispose();
      this.kept.delete(name);
    }
    this.used.clear();
  }
}
