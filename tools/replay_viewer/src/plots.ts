// What is plotted. A field's values are gathered by playing the file through once more.
import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import { problem, toggled } from "./choices";
import type { Probe } from "./engine/messages";
import type { Service } from "./engine/worker";
import { Series } from "./series";
import { type Reference, sameRecord } from "./state/state";
import type { Field } from "./state/table";
import { elementName } from "./state/values";
import { brief, byteSize, messageOf } from "./text";
import type { Track } from "./track";

export interface Curve {
  label: string;
  series: Series;
  /** Which colour it has. The second replay's curves are dashed. */
  element: number;
  dashed: boolean;
}

export interface Plot {
  title: string;
  curves: Curve[];
  format: (value: number) => string;
  /** Draw means, and not extremes. */
  smooth?: boolean;
}

export interface FieldPlot extends Plot, Probe {
  /** For each track, how many of its positions have been read. */
  sampled: number[];
}

/** By the prefix of the engine's names for them. */
export const MEASURES = {
  count: { title: "Counters", format: (value: number) => brief(Math.round(value)) },
  ms: { title: "Stage times", format: (value: number) => `${brief(Number(value.toFixed(3)))} ms`, smooth: true },
  bytes: { title: "Memory", format: byteSize },
};
export type Measure = keyof typeof MEASURES;

export class Plots {
  readonly fields = signal<FieldPlot[]>([]);
  readonly measures = signal<Measure[]>([]);

  constructor(
    private readonly service: Remote<Service>,
    private readonly tracks: Track[],
  ) {}

  measurePlot(measure: Measure): Plot {
    const all = [...(this.tracks[0]?.measures ?? [])].filter(([name]) => name.startsWith(`${measure}.`));
    const curves = all.map(([name, series], element) => ({
      label: name.slice(measure.length + 1),
      series,
      element,
      dashed: false,
    }));
    return { ...MEASURES[measure], curves };
  }

  toggleMeasure(measure: Measure): void {
    this.measures.value = toggled(this.measures.value, measure);
  }

  find(record: Reference, field: string): FieldPlot | undefined {
    return this.fields.value.find((plot) => sameRecord(plot, record) && plot.field === field);
  }

  add(record: Reference, label: string, field: Field): void {
    const curves = this.tracks.flatMap((_, side) =>
      Array.from({ length: field.count }, (_, element) => {
        const name = `${elementName(field, element) || field.name}${side ? " in B" : ""}`;
        return { label: name, series: new Series(), element, dashed: side > 0 };
      }),
    );
    const title = `${label} · ${field.name}`;
    const plot = { ...record, field: field.name, title, curves, format: brief, sampled: this.tracks.map(() => 0) };
    this.fields.value = [...this.fields.value, plot];
  }

  remove(plot: FieldPlot): void {
    this.fields.value = this.fields.value.filter((each) => each !== plot);
  }

  /** How much of a plot has been read, from 0 to 1. */
  share(plot: FieldPlot): number {
    return Math.min(1, ...this.tracks.map((track, side) => (plot.sampled[side] ?? 0) / track.length));
  }

  /** Reads a slice for the plots that are furthest behind, so that they catch the others up. False if all are full. */
  async sample(): Promise<boolean> {
    for (const [side, track] of this.tracks.entries()) {
      const reached = this.fields.value.map((plot) => plot.sampled[side] ?? 0);
      const from = Math.min(...reached);
      if (from >= track.length) continue;
      const end = Math.min(track.length, ...reached.filter((position) => position > from));
      const plots = this.fields.value.filter((plot) => plot.sampled[side] === from);
      try {
        const probes = plots.map(({ table, key, field }) => ({ table, key, field }));
        for (const row of await this.service.sample(track.recording, from, end, probes))
          for (const [i, plot] of plots.entries()) this.take(plot, side, row[i] ?? []);
      } catch (error) {
        problem.value = messageOf(error);
        for (const plot of plots) plot.sampled[side] = Infinity;
      }
      return true;
    }
    return false;
  }

  /** Every curve is laid out by the first replay's positions. */
  private take(plot: FieldPlot, side: number, values: number[]): void {
    const own = plot.sampled[side] ?? 0;
    plot.sampled[side] = own + 1;
    const [a, b] = this.tracks;
    const position = side && b ? a?.positionOf(b.momentAt(own)) : own;
    if (position === undefined) return;
    for (const { series, element, dashed } of plot.curves) {
      const value = values[element];
      if (dashed === side > 0 && value !== undefined) series.add(position, value);
    }
  }
}
