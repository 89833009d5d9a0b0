// Solids that share a material, drawn with one call for each geometry.
import {
  type BufferGeometry,
  type Color,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  type Raycaster,
  Vector3,
} from "three";
import type { Solid } from "./solids";

const matrix = new Matrix4();
const offset = new Vector3();

export class Layer extends Group {
  private readonly batches = new Map<BufferGeometry, { mesh: InstancedMesh; solids: Solid[] }>();

  constructor(
    private readonly material: Material,
    private readonly shadows: { castShadow?: boolean; receiveShadow?: boolean } = {},
  ) {
    super();
  }

  show(solids: Solid[], origin: Vector3, colourOf: (solid: Solid) => Color): void {
    const wanted = new Map<BufferGeometry, Solid[]>();
    for (const solid of solids) if (!wanted.get(solid.geometry)?.push(solid)) wanted.set(solid.geometry, [solid]);
    for (const [geometry, { mesh }] of this.batches) {
      const count = wanted.get(geometry)?.length ?? Infinity;
      if (count <= mesh.instanceMatrix.count) continue;
      mesh.removeFromParent().dispose();
      this.batches.delete(geometry);
    }
    for (const [geometry, some] of wanted) {
      const mesh = this.batches.get(geometry)?.mesh ?? this.addMesh(geometry, 2 * some.length);
      this.batches.set(geometry, { mesh, solids: some });
      for (const [i, solid] of some.entries()) {
        mesh.setMatrixAt(i, matrix.compose(offset.subVectors(solid.position, origin), solid.rotation, solid.scale));
        mesh.setColorAt(i, colourOf(solid));
      }
      mesh.count = some.length;
      mesh.boundingSphere = null;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  /** The nearest solid on the ray. */
  pick(ray: Raycaster): { solid: Solid; distance: number } | undefined {
    const [hit] = ray.intersectObjects<InstancedMesh>(this.children, false);
    const solid = hit && this.batches.get(hit.object.geometry)?.solids[hit.instanceId ?? 0];
    return solid && { solid, distance: hit.distance };
  }

  private addMesh(geometry: BufferGeometry, capacity: number): InstancedMesh {
    const mesh = Object.assign(new InstancedMesh(geometry, this.material, capacity), this.shadows);
    mesh.frustumCulled = false;
    this.add(mesh);
    return mesh;
  }
}
