// One engine with one or two replays in it: fetches the frames to show, and works through the files between them.
import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import { overlays, problem } from "./choices";
import type { About, Difference, LinesRequest, RawFrame } from "./engine/messages";
import type { Service } from "./engine/worker";
import { Playback } from "./playback";
import { Plots } from "./plots";
import { Meshes, type Solid, extraSolids } from "./scene/solids";
import { type Changed, changedBodies, compareStates } from "./state/compare";
import { State } from "./state/state";
import { messageOf } from "./text";
import { Track } from "./track";

declare const WORKER_SOURCE: string;

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const MOST_FILE_BYTES = 2 ** 30;
const PROGRESS_MS = 250;

export interface Frame extends RawFrame {
  state: State;
  solids: Solid[];
}

/** What is on show. */
export interface View {
  position: number;
  origin: LinesRequest["origin"];
  a: Frame;
  /** The other replay at the same step, if it has that step. */
  b?: Frame;
  changes: Changed[];
  changed: Set<bigint>;
}

/** An engine that has no replay yet, or not enough of one. */
export class Loader {
  private readonly worker = new Worker(workerAddress);
  readonly service: Remote<Service> = wrap(this.worker);
  readonly about: Promise<About>;
  close!: () => void;
  /** Calls that are under way when it closes never return. */
  readonly closed = new Promise<undefined>((done) => {
    this.close = () => {
      this.worker.terminate();
      done(undefined);
    };
  });

  constructor(engine: ArrayBuffer) {
    this.about = this.service.start(engine).catch((error: unknown) => {
      throw new Error(`The engine cannot start: ${messageOf(error)}`);
    });
  }

  /** Gives the function that takes a file's parts, and returns its track once there is a state to show. */
  async receiver(name: string): Promise<(part: Blob, ended: boolean) => Promise<Track | undefined>> {
    await this.about;
    const recording = await this.service.create(name);
    const parts: Blob[] = [];
    let track: Track | undefined;
    return async (part, ended) => {
      if (part.size > MOST_FILE_BYTES)
        throw new Error(`${name}: the viewer opens up to 1 GiB; cut it with lockstep trim`);
      const info = await this.service.append(recording, part, ended);
      parts.push(part);
      if (!info) return undefined;
      track ??= new Track(name, recording, info);
      track.parts.push(...parts.splice(0));
      track.info.value = info;
      track.ended.value = ended;
      return track;
    };
  }
}

export class Session {
  readonly view = signal<View>();
  readonly difference = signal<Difference>();
  /** Lines are measured from here, so that floats are precise near the camera. */
  readonly origin = signal<LinesRequest["origin"]>([0, 0, 0]);
  readonly meshes = new Meshes();
  readonly playback: Playback;
  readonly plots: Plots;
  readonly tracks: Track[];

  private readonly service: Remote<Service>;
  private readonly stops: (() => void)[];
  private readonly progress = signal(0);
  private stale = false;
  private fetching = false;
  private working = false;

  constructor(
    private readonly loader: Loader,
    readonly engine: About,
    readonly a: Track,
    readonly b?: Track,
  ) {
    this.service = loader.service;
    this.tracks = b ? [a, b] : [a];
    this.playback = new Playback(
      a,
      () => this.view.peek()?.a.state.setting("rate") ?? 0,
      () => this.fetching,
    );
    this.plots = new Plots(this.service, this.tracks);
    const after = (task: () => Promise<void>) => (cause: { subscribe(listener: () => void): () => void }) =>
      cause.subscribe(() => queueMicrotask(() => void task()));
    this.stops = [
      ...[this.playback.position, overlays, this.origin].map(after(() => this.fetchView())),
      ...[this.plots.fields, a.info].map(after(() => this.work())),
    ];
  }

  close(): void {
    for (const stop of this.stops) stop();
    this.playback.pause();
    this.loader.close();
    this.meshes.forgetUnused();
  }

  /** Makes the caller run again a few times a second, while surveys and plots fill. Returns a number that then changes. */
  watchProgress(): number {
    return this.progress.value;
  }

  /** Where the two replays first differ, or else where the first leaves its own hashes. */
  get firstDifference(): number | undefined {
    const step = this.difference.value?.state;
    return (step === undefined ? undefined : this.a.positionOf({ step })) ?? this.a.divergence?.position;
  }

  private async fetchFrame(track: Track, position: number, lines: LinesRequest): Promise<Frame> {
    const raw = await this.service.frame(track.recording, position, lines);
    const state = new State(raw.image);
    const solids = await this.meshes.solidsOf(state, (shapes) =>
      this.service.triangles(track.recording, position, shapes),
    );
    return { ...raw, state, solids: solids.concat(extraSolids(state, raw.extraSolids)) };
  }

  private async viewAt(position: number): Promise<View> {
    const origin = this.origin.value;
    const a = await this.fetchFrame(this.a, position, { overlays: overlays.value, origin });
    const other = this.b?.positionOf(this.a.momentAt(position));
    const b =
      this.b && other !== undefined ? await this.fetchFrame(this.b, other, { overlays: [], origin }) : undefined;
    const changes = b && b.hash !== a.hash ? compareStates(a.state, b.state) : [];
    return { position, origin, a, b, changes, changed: changedBodies(changes) };
  }

  /** One request is under way at a time, and those that were made meanwhile become one. */
  private async fetchView(): Promise<void> {
    this.stale = true;
    if (this.fetching) return;
    this.fetching = true;
    while (this.stale) {
      this.stale = false;
      try {
        this.view.value = await this.viewAt(this.playback.position.value);
        this.meshes.forgetUnused();
      } catch (error) {
        this.playback.pause();
        problem.value = messageOf(error);
      }
    }
    this.fetching = false;
  }

  /** Does a slice of whatever is left. False if nothing is. */
  private async workOnce(): Promise<boolean> {
    if (this.b && !this.difference.value) {
      const failure = (error: unknown) => ({ report: messageOf(error) });
      this.difference.value = await this.service.diff(this.a.recording, this.b.recording).catch(failure);
    }
    const track = this.tracks.find((each) => each.needsSurvey);
    track?.learn(await this.service.survey(track.recording, track.surveyed, track.length, !track.divergence));
    return (await this.plots.sample()) || this.tracks.some((each) => each.needsSurvey);
  }

  private async work(): Promise<void> {
    if (this.working) return;
    this.working = true;
    for (let shown = performance.now(); await this.workOnce();) {
      if (performance.now() - shown < PROGRESS_MS) continue;
      shown = performance.now();
      ++this.progress.value;
    }
    this.working = false;
    ++this.progress.value;
  }
}

/** Opens whole files. */
export async function openSession(engine: ArrayBuffer, files: File[]): Promise<Session> {
  const loader = new Loader(engine);
  try {
    const tracks = [];
    for (const file of files) tracks.push(await (await loader.receiver(file.name))(file, true));
    if (!tracks[0]) throw new Error("There is no replay to open.");
    return new Session(loader, await loader.about, tracks[0], tracks[1]);
  } catch (error) {
    loader.close();
    throw error;
  }
}
