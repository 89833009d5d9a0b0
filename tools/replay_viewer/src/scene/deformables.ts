// Particles as shaded dots, and cloths and soft bodies as their surfaces.
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  DataTexture,
  DoubleSide,
  Group,
  LinearFilter,
  Mesh,
  MeshPhongMaterial,
  Points,
  PointsMaterial,
  Vector3,
} from "three";
import type { Colouring } from "../choices";
import type { Deformable } from "../engine/messages";
import { colour, speedColour } from "./colours";
import { FIELD_OF_VIEW } from "./stage";

/** Fluid, grains, gas and dust. */
const PHASES = ["#3fb6e8", "#d9b877", "#e3e6ec", "#b58a6a"];
const SURFACE = "#e0849f";
const MATERIALS = 16;
const ASLEEP = 0.6;

function ballTexture(): DataTexture {
  const side = 32;
  const pixels = new Uint8Array(4 * side * side);
  for (let i = 0; i < side * side; ++i) {
    const [x, y] = [(2 * (i % side) + 1) / side - 1, (2 * Math.floor(i / side) + 1) / side - 1];
    const depth = 1 - x * x - y * y;
    const light = Math.max(0, -0.3 * x + 0.55 * y + 0.78 * Math.sqrt(Math.max(depth, 0)));
    pixels.fill(255 * (0.25 + 0.75 * light), 4 * i, 4 * i + 3);
    pixels[4 * i + 3] = depth > 0 ? 255 : 0;
  }
  return Object.assign(new DataTexture(pixels, side, side), { magFilter: LinearFilter, needsUpdate: true });
}

function particleColours(
  { materials, velocities, asleep }: Deformable,
  colouring: Colouring,
  unit: number,
): Float32Array {
  const colours = new Float32Array(3 * materials.length);
  const [result, velocity] = [new Color(), new Vector3()];
  for (const [i, code] of materials.entries()) {
    if (colouring === "speed") speedColour(result, velocity.fromArray(velocities, 3 * i).length() / unit);
    else
      result
        .copy(colour(PHASES[Math.floor(code / MATERIALS)] ?? ""))
        .multiplyScalar((asleep ? ASLEEP : 1) * (1 - 0.12 * (code % 4)));
    result.toArray(colours, 3 * i);
  }
  return colours;
}

export function deformableBounds(deformables: Deformable[]): Box3 {
  const all = new Box3();
  for (const { places, origin } of deformables)
    all.union(new Box3().setFromArray(places).translate(new Vector3(...origin)));
  return all;
}

export class Deformables extends Group {
  private readonly ball = ballTexture();
  /** Each deformable has both, and shows one. They are kept, as a new material is slow to draw. */
  private readonly parts: {
    dots: Points<BufferGeometry, PointsMaterial>;
    skin: Mesh<BufferGeometry, MeshPhongMaterial>;
  }[] = [];

  show(deformables: Deformable[], origin: Vector3, colouring: Colouring, unit: number): void {
    for (const { dots, skin } of this.parts) {
      dots.geometry.dispose();
      dots.visible = skin.visible = false;
    }
    for (const [i, deformable] of deformables.entries()) {
      const { dots, skin } = this.parts[i] ?? this.addPart();
      const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(deformable.places, 3));
      dots.geometry = skin.geometry = geometry;
      const shown = deformable.triangles.length ? skin : dots;
      shown.visible = true;
      shown.position.set(...deformable.origin).sub(origin);
      if (shown === skin) {
        geometry.setIndex(new BufferAttribute(deformable.triangles, 1)).computeVertexNormals();
        if (colouring === "speed") speedColour(skin.material.color, deformable.topSpeed / unit);
        else skin.material.color.set(SURFACE).multiplyScalar(deformable.asleep ? ASLEEP : 1);
      } else {
        geometry.setAttribute("color", new BufferAttribute(particleColours(deformable, colouring, unit), 3));
        dots.material.size = (2.2 * deformable.radius) / Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
      }
    }
  }

  private addPart() {
    const dots = new Points(
      new BufferGeometry(),
      new PointsMaterial({ map: this.ball, alphaTest: 0.5, vertexColors: true }),
    );
    const skin = new Mesh(
      new BufferGeometry(),
      new MeshPhongMaterial({ side: DoubleSide, shininess: 10, specular: "#141414" }),
    );
    dots.frustumCulled = skin.frustumCulled = false;
    skin.castShadow = true;
    this.add(dots, skin);
    this.parts.push({ dots, skin });
    return { dots, skin };
  }
}
