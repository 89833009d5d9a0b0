// The material of static shapes: ruled along the world's axes, so that size and motion can be judged against them.
import { DoubleSide, MeshLambertMaterial, Vector3 } from "three";

const VERTEX = `
  place = ((instanceMatrix * vec4(position, 1.0)).xyz + shift) / cell;
  #include <project_vertex>`;

// A line is a pixel wide, and fades where its neighbours come too close. A surface that lies along a line has none.
const FRAGMENT = `
  #include <color_fragment>
  vec3 pixel = max(fwidth(place), 1e-9);
  vec3 across = abs(normalize(cross(dFdx(place), dFdy(place))));
  vec3 line = 1.0 - min(abs(fract(place + 0.5) - 0.5) / pixel, 1.0);
  line *= step(across, vec3(0.7)) * (1.0 - smoothstep(0.03, 0.25, pixel));
  diffuseColor.rgb *= 1.0 + 0.4 * max(line.x, max(line.y, line.z));`;

export class GridMaterial extends MeshLambertMaterial {
  private readonly cell = { value: 1 };
  private readonly shift = { value: new Vector3() };

  constructor() {
    super({ shadowSide: DoubleSide });
    this.onBeforeCompile = (shader) => {
      const declarations = "uniform float cell; uniform vec3 shift; varying vec3 place;\n";
      Object.assign(shader.uniforms, { cell: this.cell, shift: this.shift });
      shader.vertexShader = declarations + shader.vertexShader.replace("#include <project_vertex>", VERTEX);
      shader.fragmentShader = declarations + shader.fragmentShader.replace("#include <color_fragment>", FRAGMENT);
    };
  }

  /** The cell is a power of ten that suits the camera's distance. */
  fit(distance: number, { x, y, z }: Vector3): void {
    const cell = (this.cell.value = 10 ** Math.round(Math.log10(distance / 25)));
    this.shift.value.set(x % cell, y % cell, z % cell);
  }
}
