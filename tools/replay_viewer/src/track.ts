// One open replay, and what has been learnt of it by playing it through.
import { signal } from "@preact/signals";
import type { Info, Survey } from "./engine/messages";
import { Series } from "./series";

const MOST_MARKS = 10_000;

/** A restore makes a recording reach a step again. Passes count from 1. */
export interface Moment {
  step: number;
  pass?: number;
}

export class Track {
  readonly info;
  /** Whether all its bytes have come. */
  readonly ended = signal(false);
  readonly parts: Blob[] = [];

  /** How many positions have been simulated and measured. */
  surveyed = 0;
  agreed = 0;
  divergence?: { position: number; report: string };
  /** What stopped the survey. */
  error?: string;
  readonly marks: { position: number; text: string }[] = [];
  readonly measures = new Map<string, Series>();

  constructor(
    readonly name: string,
    /** The engine's handle. */
    readonly recording: number,
    info: Info,
  ) {
    this.info = signal(info);
  }

  get length(): number {
    return this.info.value.length;
  }

  get needsSurvey(): boolean {
    return this.surveyed < this.length && this.error === undefined;
  }

  series(name: string): Series {
    const series = this.measures.get(name) ?? new Series();
    this.measures.set(name, series);
    return series;
  }

  learn({ measures, marks, agreed, diverged, report, error }: Survey): void {
    for (const measured of measures) {
      for (const [name, value] of measured) this.series(name).add(this.surveyed, value);
      ++this.surveyed;
    }
    for (const position of diverged) this.series("diverged").add(position, 1);
    this.marks.push(...marks.slice(0, MOST_MARKS - this.marks.length));
    this.agreed += agreed;
    if (report !== undefined) this.divergence = { position: diverged[0] ?? 0, report };
    this.error = error;
  }

  stepAt(position: number): number {
    const { runs } = this.info.value;
    let low = 0;
    for (let high = runs.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if ((runs[middle]?.position ?? 0) <= position) low = middle;
      else high = middle;
    }
    const run = runs[low] ?? { position: 0, step: 0 };
    return run.step + position - run.position;
  }

  /** Each position at which the recording is at that step. */
  passes(step: number): number[] {
    const { runs, length } = this.info.value;
    const found = [];
    for (const [i, run] of runs.entries()) {
      const position = run.position + step - run.step;
      if (step >= run.step && position < Math.min(runs[i + 1]?.position ?? length, length)) found.push(position);
    }
    return found;
  }

  momentAt(position: number): Moment {
    const step = this.stepAt(position);
    const passes = this.passes(step);
    return passes.length > 1 ? { step, pass: passes.indexOf(position) + 1 } : { step };
  }

  /** The last pass, unless the recording has the one that is named. */
  positionOf({ step, pass = 0 }: Moment): number | undefined {
    const passes = this.passes(step);
    return passes[pass - 1] ?? passes.at(-1);
  }
}
