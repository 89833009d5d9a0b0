// The camera, the lights and the renderer. It draws only when something has changed.
import {
  type Box3,
  Color,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const SKY = "#161a22";
const TOWARDS_SUN = new Vector3(-0.35, 0.85, 0.45).normalize();
const TOWARDS_CAMERA = new Vector3(0.5, 0.62, 0.85).normalize();
const Y = new Vector3(0, 1, 0);
/** How far the fog lets one see, in multiples of the distance to the point in focus. */
export const VISIBLE_DISTANCES = 16;
/** Degrees, from top to bottom. */
export const FIELD_OF_VIEW = 40;

export class Stage {
  /** The world's axes, about `origin`. It is turned so that gravity points down the screen. */
  readonly root = new Group();
  /** Kept near the camera, so that floats are precise however far out the scene lies. */
  readonly origin = new Vector3();
  readonly controls: OrbitControls;
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly sun = new DirectionalLight("#fff3e2", 1.9);
  /** From the camera, so that no side is lost in shadow. */
  private readonly lamp = new DirectionalLight("#ffffff", 0.6);
  private readonly fog = new Fog(SKY);
  private readonly scene = new Scene();
  private request = 0;

  /** `prepare` is called before each drawing. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly prepare: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(innerWidth * devicePixelRatio > 1200 ? 2048 : 1024);
    this.sun.shadow.radius = 2;
    this.scene.background = new Color(SKY);
    this.scene.fog = this.fog;
    this.lamp.target = this.sun.target;
    this.scene.add(this.root, this.lamp, this.sun, this.sun.target, new HemisphereLight("#dce8ff", "#6a6560", 1.15));
    this.camera.position.copy(TOWARDS_CAMERA);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { minDistance: 1e-3, maxDistance: 1e9 });
    this.controls.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  get distance(): number {
    return this.controls.getDistance();
  }

  /** The point of the world that the camera circles. */
  get focus(): Vector3 {
    return this.controls.target.clone().applyQuaternion(this.root.quaternion.clone().invert()).add(this.origin);
  }

  setGravity(gravity: Vector3): void {
    this.root.quaternion.setFromUnitVectors(gravity.lengthSq() ? gravity.clone().normalize().negate() : Y, Y);
  }

  lookAt(point: Vector3, distance = this.distance): void {
    const away = this.camera.position.clone().sub(this.controls.target).setLength(distance);
    if (point.distanceTo(this.origin) > 20 * distance) this.origin.copy(point).clampScalar(-1e9, 1e9).round();
    this.controls.target.subVectors(point, this.origin).applyQuaternion(this.root.quaternion);
    this.camera.position.addVectors(this.controls.target, away);
    this.controls.update();
  }

  /** `margin` is how many times the box's size to show. */
  fit(box: Box3, margin: number): void {
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const aspect = Math.min(1, this.canvas.clientWidth / this.canvas.clientHeight) || 1;
    this.lookAt(center, (margin * radius) / (aspect * Math.tan((this.camera.fov * Math.PI) / 360)));
    this.redraw();
  }

  rayAt(event: MouseEvent): Raycaster {
    const ray = new Raycaster();
    const across = new Vector2(event.offsetX / this.canvas.clientWidth, 1 - event.offsetY / this.canvas.clientHeight);
    ray.setFromCamera(across.multiplyScalar(2).subScalar(1), this.camera);
    return ray;
  }

  /** From the camera to a point of the world, and no further. */
  rayTo(point: Vector3): Raycaster {
    this.root.updateMatrixWorld();
    const way = this.root.localToWorld(point.clone().sub(this.origin)).sub(this.camera.position);
    return new Raycaster(this.camera.position, way.clone().normalize(), 0, way.length());
  }

  redraw(): void {
    this.request ||= requestAnimationFrame(() => {
      this.prepare();
      this.request = 0;
      this.draw();
    });
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    const size = this.renderer.getSize(new Vector2());
    if (size.x !== width || size.y !== height || this.renderer.getPixelRatio() !== devicePixelRatio)
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);

    const { distance } = this;
    Object.assign(this.camera, {
      aspect: width / height,
      near: distance / 50,
      far: distance * VISIBLE_DISTANCES,
    }).updateProjectionMatrix();
    Object.assign(this.fog, { near: distance, far: distance * VISIBLE_DISTANCES });

    const reach = distance * 0.9;
    this.lamp.position.copy(this.camera.position);
    this.sun.target.position.copy(this.controls.target);
    this.sun.position.copy(this.controls.target).addScaledVector(TOWARDS_SUN, 3 * reach);
    const frustum = { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 6 * reach };
    Object.assign(this.sun.shadow.camera, frustum).updateProjectionMatrix();
    this.sun.shadow.normalBias = (4 * reach) / this.sun.shadow.mapSize.x;
    this.renderer.render(this.scene, this.camera);
  }
}
