// What the worker and the page send each other.

export interface About {
  version: string;
  revision: number;
}

/** States whose step numbers rise by one. A restore starts another. */
export interface Run {
  position: number;
  step: number;
}

export interface Info extends About {
  length: number;
  runs: Run[];
  platform: string;
  complete: boolean;
  trace: "none" | "full" | "watched";
  damage: string;
  metadata: [string, string][];
}

export interface Difference {
  report: string;
  /** The first state that can show it, if there is one. */
  state?: number;
}

export interface LinesRequest {
  overlays: string[];
  origin: [number, number, number];
}

export interface Deformable {
  /** What its places are measured from. */
  origin: [number, number, number];
  radius: number;
  topSpeed: number;
  asleep: boolean;
  /** Of its surface's vertices or, if it has no triangles, of its particles. */
  places: Float32Array;
  triangles: Uint32Array;
  velocities: Float32Array;
  /** For each particle, 16 times its phase plus its material's number. */
  materials: Uint8Array;
}

export interface RawFrame {
  image: ArrayBuffer;
  /** Those that are no shapes, such as wheels. */
  extraSolids: ArrayBuffer;
  deformables: Deformable[];
  hash: string;
  source: string;
  /** What becomes of the step from this state, and what it holds. */
  outcome: string;
  commandCount: number;
  queryCount: number;
  commands: string[];
  marks: string[];
  inputs: { channel: number; bytes: Uint8Array }[];
  gameHashes: [string, string][];
  lines: ArrayBuffer[];
}

/** Of consecutive positions. */
export interface Survey {
  measures: Map<string, number>[];
  marks: { position: number; text: string }[];
  agreed: number;
  diverged: number[];
  report?: string;
  error?: string;
}

export interface Probe {
  table: string;
  key: bigint[];
  field: string;
}
