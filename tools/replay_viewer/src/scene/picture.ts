// Puts a view on the stage.
import { Box3, DoubleSide, Matrix4, MeshBasicMaterial, MeshLambertMaterial, MeshPhongMaterial, Vector3 } from "three";
import type { Colouring, Overlay } from "../choices";
import type { View } from "../session";
import { GHOST, colour, painter } from "./colours";
import { Deformables, deformableBounds } from "./deformables";
import { GridMaterial } from "./grid";
import { Layer } from "./layer";
import { Lines, velocityLines } from "./lines";
import { PLANE, type Solid, vectorOf } from "./solids";
import { Stage, VISIBLE_DISTANCES } from "./stage";

const SELECTED = "#ffffff";
const SIGHT_LINES = 9;
const SHADOWS = { castShadow: true, receiveShadow: true };
const CLEAR = { transparent: true, depthWrite: false };
const BEHIND_ITS_TWIN = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };

export interface Look {
  colouring: Colouring;
  overlays: Overlay[];
  seeThrough: boolean;
  selected: bigint[];
  following: boolean;
}

const isBounded = ({ geometry }: Solid) => geometry !== PLANE;

function boundsOf(solids: Solid[]): Box3 {
  const all = new Box3();
  for (const { geometry, position, rotation, scale } of solids) {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    all.union(
      new Box3().copy(geometry.boundingBox ?? all).applyMatrix4(new Matrix4().compose(position, rotation, scale)),
    );
  }
  return all;
}

export class Picture {
  private readonly stage: Stage;
  private readonly grid = new GridMaterial();
  private readonly moving = new Layer(new MeshPhongMaterial({ shininess: 40, specular: "#1c1c1c" }), SHADOWS);
  private readonly fixed = new Layer(this.grid, SHADOWS);
  private readonly planes = new Layer(this.grid, { receiveShadow: true });
  private readonly glass = new Layer(new MeshLambertMaterial({ ...CLEAR, opacity: 0.16, side: DoubleSide }));
  private readonly ghosts = new Layer(new MeshLambertMaterial({ ...CLEAR, ...BEHIND_ITS_TWIN, opacity: 0.42 }));
  private readonly halo = new Layer(new MeshBasicMaterial({ ...CLEAR, opacity: 0.4, depthTest: false }));
  private readonly deformables = new Deformables();
  private readonly lines = new Lines();
  private shown?: { view: View; look: Look };
  /** What the layers hold. A camera that only turns leaves them as they are. */
  private placed?: { view: View; look: Look; origin: Vector3 };

  constructor(canvas: HTMLCanvasElement, onOrigin: (origin: Vector3) => void) {
    this.stage = new Stage(canvas, () => {
      if (this.shown) this.place(this.shown.view, this.shown.look);
      onOrigin(this.stage.origin);
    });
    this.stage.root.add(this.moving, this.fixed, this.planes, this.glass, this.ghosts, this.halo, this.lines);
    this.stage.root.add(this.deformables);
  }

  show(view: View, look: Look): void {
    this.shown = { view, look };
    this.stage.redraw();
  }

  /** Starts on another replay. Returns whether static shapes, such as a room's walls, hide most of what moves. */
  frameScene(): boolean {
    if (!this.shown) return false;
    const { view, look } = this.shown;
    this.stage.setGravity(vectorOf(view.a.state.table("settings"), 0, "gravity"));
    this.frame([]);
    this.place(view, { ...look, seeThrough: false });
    const moving = view.a.solids.filter(({ role }) => role !== "static");
    const sample = moving.filter((_, i) => i % Math.ceil(moving.length / SIGHT_LINES) === 0);
    return sample.filter(({ position }) => this.fixed.pick(this.stage.rayTo(position))).length > sample.length / 2;
  }

  /** Those bodies; failing them, what can move; failing that, everything. */
  frame(bodies: bigint[]): void {
    if (!this.shown) return;
    const { solids, state, deformables } = this.shown.view.a;
    const bounded = solids.filter(isBounded);
    const chosen = bounded.filter(({ body }) => bodies.includes(body));
    const moving = bounded.filter(({ role }) => role !== "static");
    const box = chosen.length ? boundsOf(chosen) : boundsOf(moving).union(deformableBounds(deformables));
    if (box.isEmpty()) box.copy(boundsOf(bounded));
    if (box.isEmpty()) box.expandByPoint(solids[0]?.position ?? new Vector3());
    const least = new Vector3().setScalar(chosen.length ? 0 : 3 * state.setting("length_scale"));
    box.setFromCenterAndSize(box.getCenter(new Vector3()), box.getSize(new Vector3()).max(least));
    this.stage.fit(box, chosen.length ? 3 : 0.95);
  }

  /** A click passes through what is see-through, unless only a plane lies behind. */
  bodyAt(event: MouseEvent): bigint | undefined {
    const ray = this.stage.rayAt(event);
    const hits = [this.moving, this.fixed, this.planes].flatMap((layer) => layer.pick(ray) ?? []);
    const nearest = hits.sort((one, other) => one.distance - other.distance)[0]?.solid;
    if (nearest && nearest.role !== "static") return nearest.body;
    const clear = this.ghosts.pick(ray) ?? (nearest && isBounded(nearest) ? undefined : this.glass.pick(ray));
    return (clear?.solid ?? nearest)?.body;
  }

  /** A plane is drawn about the camera, as far as can be seen. */
  private placePlane(plane: Solid): Solid {
    const shift = this.stage.focus.sub(plane.position).applyQuaternion(plane.rotation.clone().invert());
    const reach = VISIBLE_DISTANCES * this.stage.distance;
    return {
      ...plane,
      position: shift.setY(0).applyQuaternion(plane.rotation).add(plane.position),
      scale: new Vector3(reach, 1, reach),
    };
  }

  private place(view: View, look: Look): void {
    const { origin } = this.stage;
    const { state, solids, lines } = view.a;
    const bodies = state.table("bodies");
    const followed = look.following ? bodies.find(look.selected.slice(0, 1)) : undefined;
    this.stage.lookAt(followed === undefined ? this.stage.focus : vectorOf(bodies, followed, "position"));
    this.grid.fit(this.stage.distance, origin);
    this.lines.position.set(...view.origin).sub(origin);

    const planes = solids.filter((each) => !isBounded(each) && each.role !== "sensor");
    this.planes.show(
      planes.map((each) => this.placePlane(each)),
      origin,
      painter(view, "state"),
    );
    if (this.placed?.view === view && this.placed.look === look && this.placed.origin.equals(origin)) return;
    this.placed = { view, look, origin: origin.clone() };

    const paint = painter(view, look.colouring);
    const bounded = solids.filter(isBounded);
    const isGlass = ({ role }: Solid) => role === "sensor" || (look.seeThrough && role === "static");
    const fixed = bounded.filter((each) => each.role === "static" && !isGlass(each));
    const ghosts = view.b?.solids.filter((each) => isBounded(each) && view.changed.has(each.body)) ?? [];
    this.moving.show(
      bounded.filter((each) => each.role !== "static" && !isGlass(each)),
      origin,
      paint,
    );
    this.deformables.show(view.a.deformables, origin, look.colouring, state.setting("length_scale"));
    this.fixed.show(fixed, origin, paint);
    this.glass.show(bounded.filter(isGlass), origin, paint);
    this.ghosts.show(ghosts, origin, () => colour(GHOST));
    this.halo.show(
      bounded.filter(({ body }) => look.selected.includes(body)),
      origin,
      () => colour(SELECTED),
    );
    this.lines.show(look.overlays.includes("velocities") ? [...lines, velocityLines(view)] : lines);
  }
}
