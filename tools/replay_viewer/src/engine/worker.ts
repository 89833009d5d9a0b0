// Runs the engine off the page's thread. Long jobs are done in slices, so that a frame never waits for them.
import { expose, transfer } from "comlink";
import { Table } from "../state/table";
import { messageOf } from "../text";
import type { About, Deformable, Difference, Info, LinesRequest, Probe, RawFrame, Survey } from "./messages";
import { Engine, type Reply } from "./module";

const SLICE_MS = 8;

type Role = "view" | "survey" | "sample";

const engine = new Engine();
const cursors = new Map<string, number>();

function seek(recording: number, role: Role, position: number): { cursor: number; reply: Reply } {
  const name = `${role} ${recording}`;
  const cursor = cursors.get(name) ?? engine.call((e) => e.cursor_new(recording, Number(role === "survey"))).address;
  cursors.set(name, cursor);
  return { cursor, reply: engine.call((e) => e.cursor_seek(cursor, position)) };
}

function* slice(from: number, end: number): Generator<number> {
  const deadline = performance.now() + SLICE_MS;
  for (let position = from; position < end && (position === from || performance.now() < deadline); ++position)
    yield position;
}

function pairs(reply: Reply, first: string, second: string): [string, string][] {
  const seconds = reply.texts(second);
  return reply.texts(first).map((text, i) => [text, seconds[i] ?? ""]);
}

function infoOf(reply: Reply): Info {
  const steps = reply.numbers("run_step");
  return {
    version: reply.text("version"),
    revision: reply.number("physics_revision"),
    length: reply.number("length"),
    runs: reply.numbers("run_position").map((position, i) => ({ position, step: steps[i] ?? 0 })),
    platform: reply.text("platform"),
    complete: reply.number("complete") === 1,
    trace: !reply.number("trace") ? "none" : reply.number("watched") ? "watched" : "full",
    damage: reply.text("damage"),
    metadata: pairs(reply, "metadata_name", "metadata_value"),
  };
}

function deformablesOf(reply: Reply): Deformable[] {
  const [places, triangles, velocities, materials] = ["places", "triangles", "velocities", "materials"].map((name) =>
    reply.blocks(`deformable_${name}`).map(({ buffer }) => buffer),
  );
  const none = new ArrayBuffer(0);
  return reply.blocks("deformable").map((head, i) => {
    const [x = 0, y = 0, z = 0, radius = 0, topSpeed = 0, asleep] = new Float64Array(head.buffer);
    return {
      origin: [x, y, z],
      radius,
      topSpeed,
      asleep: asleep === 1,
      places: new Float32Array(places?.[i] ?? none),
      triangles: new Uint32Array(triangles?.[i] ?? none),
      velocities: new Float32Array(velocities?.[i] ?? none),
      materials: new Uint8Array(materials?.[i] ?? none),
    };
  });
}

function surveyState(recording: number, position: number, explains: boolean, survey: Survey): void {
  const { cursor, reply } = seek(recording, "survey", position);
  survey.agreed += reply.numbers("agreed").length;
  if (reply.number("diverged")) {
    survey.diverged.push(position);
    if (explains) survey.report ??= engine.call((e) => e.cursor_explain(cursor)).text("report");
  }
  const measured = engine.call((e) => e.cursor_measure(cursor));
  for (const text of measured.texts("mark")) survey.marks.push({ position, text });
  measured.values.delete("mark");
  survey.measures.push(new Map([...measured.values.keys()].map((name) => [name, measured.number(name)])));
}

function probe(cursor: number, { table, key, field }: Probe): number[] {
  const section = engine.call((e) => e.cursor_record(cursor), [table, ...key].join(" ")).bytes("section");
  return section.byteLength ? new Table(section, 0).numbers(0, field) : [];
}

const service = {
  async start(code: ArrayBuffer): Promise<About> {
    const about = await engine.load(code);
    return { version: about.text("version"), revision: about.number("physics_revision") };
  },

  create: (name: string): number => engine.call((e) => e.recording_new(), name).address,

  /** Gives nothing until there is a state to show. */
  async append(recording: number, part: Blob, ended: boolean): Promise<Info | undefined> {
    const bytes = new Uint8Array(await part.arrayBuffer());
    const space = engine.call((e) => e.recording_space(recording, bytes.length));
    engine.memoryAt(space.address, bytes.length).set(bytes);
    const reply = engine.call((e) => e.recording_read(recording, Number(ended)));
    return reply.number("length") ? infoOf(reply) : undefined;
  },

  diff(a: number, b: number): Difference {
    const reply = engine.call((e) => e.recording_diff(a, b));
    return { report: reply.text("report"), state: reply.numbers("state")[0] };
  },

  frame(recording: number, position: number, { overlays, origin }: LinesRequest): RawFrame {
    const { cursor } = seek(recording, "view", position);
    const reply = engine.call((e) => e.cursor_frame(cursor));
    const channels = reply.numbers("input_channel");
    const frame = {
      image: reply.bytes("image"),
      extraSolids: reply.bytes("solids"),
      deformables: deformablesOf(reply),
      hash: reply.text("hash"),
      source: reply.text("source"),
      outcome: reply.text("outcome"),
      commandCount: reply.number("commands"),
      queryCount: reply.number("queries"),
      commands: reply.texts("command"),
      marks: reply.texts("mark"),
      inputs: reply.blocks("input").map((bytes, i) => ({ channel: channels[i] ?? 0, bytes })),
      gameHashes: pairs(reply, "game_hash_name", "game_hash"),
      lines: overlays.map((name) => engine.call((e) => e.cursor_lines(cursor, ...origin), name).bytes("lines")),
    };
    return transfer(frame, [frame.image, frame.extraSolids, ...frame.lines]);
  },

  /** The corners of each shape's triangles. */
  triangles(recording: number, position: number, shapes: [bigint, number][]): ArrayBuffer[] {
    const { cursor } = seek(recording, "view", position);
    const corners = shapes.map((shape) => engine.call((e) => e.cursor_triangles(cursor, ...shape)).bytes("corners"));
    return transfer(corners, corners);
  },

  /** Simulates, checks and measures some of the states from `from`. With `explains`, it reports the first divergence. */
  survey(recording: number, from: number, end: number, explains: boolean): Survey {
    const survey: Survey = { measures: [], marks: [], agreed: 0, diverged: [] };
    try {
      for (const position of slice(from, end)) surveyState(recording, position, explains, survey);
    } catch (error) {
      survey.error = messageOf(error);
    }
    return survey;
  },

  /** For some of the states from `from`, each probe's elements: none where its record does not exist. */
  sample: (recording: number, from: number, end: number, probes: Probe[]): number[][][] =>
    Array.from(slice(from, end), (position) => {
      const { cursor } = seek(recording, "sample", position);
      return probes.map((each) => probe(cursor, each));
    }),
};

export type Service = typeof service;

expose(service);
