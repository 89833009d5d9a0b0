import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { toggled } from "../choices";
import { save } from "../library";
import type { Plot } from "../plots";
import type { Session } from "../session";
import { csv } from "../text";
import type { Track } from "../track";
import { IconButton, Swatch } from "./controls";
import { Ruler, columns } from "./ruler";

const COLOURS = ["#ff7a85", "#6fd98f", "#62a8ff", "#f0c14b", "#c792f0", "#5fd8dc"];
const HEIGHT = 104;
/** As in style.css. */
const AXIS_WIDTH = 62;
const COLUMNS = 600;
const SMOOTH_COLUMNS = 120;

const colourOf = (element: number) => COLOURS[element % COLOURS.length] ?? "";

/** Two points for each column, so that no spike is lost. */
function pointsOf({ curves, smooth }: Plot, span: [number, number]): uPlot.AlignedData {
  const ranges = columns(span, smooth ? SMOOTH_COLUMNS : COLUMNS);
  const values = curves.map(({ series }) => {
    let before = 0;
    return ranges.flatMap((range) => {
      const { least, most, mean } = series.over(...range);
      const ends = smooth ? [mean, mean] : mean < before ? [most, least] : [least, most];
      before = mean;
      return Number.isNaN(mean) ? [null, null] : ends;
    });
  });
  const middle = (first: number, end: number) => (first + end - 1) / 2;
  return [
    ranges.flatMap(([first, end]) => (smooth ? [middle(first, end), middle(first, end)] : [first, end - 1])),
    ...values,
  ];
}

/** A row for each step; or in a long replay for each few, with their extremes. */
function tableOf({ title, curves }: Plot, track: Track): (string | number)[][] {
  const width = Math.max(...curves.map(({ series }) => series.width));
  const headings = curves.flatMap(({ label }) => (width > 1 ? [`${label} least`, `${label} most`] : [label]));
  const rows = Array.from({ length: Math.ceil(track.length / width) }, (_, row) => {
    const summaries = curves.map(({ series }) => series.over(row * width, (row + 1) * width));
    return [
      track.stepAt(row * width),
      ...summaries.flatMap(({ least, most }) => (width > 1 ? [least, most] : [least])),
    ];
  });
  return [["step", ...headings.map((heading) => `${title} ${heading}`)], ...rows];
}

function createChart({ curves, format }: Plot, box: HTMLElement): uPlot {
  const grid = { stroke: "#262c38", width: 1 };
  const values = (_: uPlot, splits: number[]) => splits.map(format);
  const axis = {
    size: AXIS_WIDTH,
    space: 22,
    gap: 4,
    stroke: "#8690a3",
    font: "10px system-ui, sans-serif",
    ticks: { show: false },
    grid,
    values,
  };
  const lines = curves.map(({ element, dashed }) => ({
    stroke: colourOf(element),
    width: 1.25,
    dash: dashed ? [3, 3] : undefined,
    points: { show: false },
  }));
  const off = { show: false };
  return new uPlot(
    {
      width: box.clientWidth,
      height: HEIGHT,
      padding: [6, 0, 6, 0],
      pxAlign: false,
      legend: off,
      cursor: off,
      scales: { x: { time: false } },
      axes: [off, axis],
      series: [{}, ...lines],
    },
    [[], ...curves.map(() => [])],
    box,
  );
}

function Readings({ session, plot, hidden }: { session: Session; plot: Plot; hidden: Signal<number[]> }) {
  const toggle = (element: number) => (hidden.value = toggled(hidden.value, element));
  const position = session.playback.position.value;
  session.watchProgress();
  return (
    <div class="readings">
      {plot.curves.map(({ label, series, element, dashed }) => {
        const { mean } = series.over(position, position + 1);
        return (
          <button
            class={dashed ? "dashed" : undefined}
            aria-pressed={!hidden.value.includes(element)}
            title="Show or hide"
            onClick={() => toggle(element)}
          >
            <Swatch colour={colourOf(element)} />
            {label} <code>{Number.isNaN(mean) ? "–" : `${series.width > 1 ? "≈" : ""}${plot.format(mean)}`}</code>
          </button>
        );
      })}
    </div>
  );
}

function Chart({
  session,
  plot,
  share,
  onClose,
}: {
  session: Session;
  plot: Plot;
  share: number;
  onClose: () => void;
}) {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(undefined);
  const hidden = useSignal<number[]>([]);
  const { span } = session.playback;
  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const own = (chart.current = createChart(plot, element));
    const observer = new ResizeObserver(() => own.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      own.destroy();
    };
  }, [session, plot.curves.length]);
  useEffect(() => {
    for (const [i, { element }] of plot.curves.entries())
      chart.current?.setSeries(i + 1, { show: !hidden.value.includes(element) });
    chart.current?.setData(pointsOf(plot, span), false);
    chart.current?.setScale("x", { min: span[0], max: span[1] });
  }, [session, plot.curves.length, session.watchProgress(), hidden.value, ...span]);
  const download = () => save(new File([csv(tableOf(plot, session.a))], "plot.csv", { type: "text/csv" }));
  return (
    <figure aria-label={plot.title}>
      <figcaption>
        <b>{plot.title}</b>
        {share < 1 && session.a.ended.value ? (
          <small>{Math.floor(100 * share)}%</small>
        ) : (
          <button onClick={download}>CSV</button>
        )}
        <IconButton icon="close" label="Close the plot" onClick={onClose} />
      </figcaption>
      <div class="chart">
        <div ref={box} />
        <Ruler playback={session.playback} />
      </div>
      <Readings session={session} plot={plot} hidden={hidden} />
    </figure>
  );
}

export function PlotRow({ session }: { session: Session }) {
  const { plots, a } = session;
  session.watchProgress();
  return (
    <div class="plots">
      {plots.fields.value.map((plot) => (
        <Chart key={plot} session={session} plot={plot} share={plots.share(plot)} onClose={() => plots.remove(plot)} />
      ))}
      {plots.measures.value.map((measure) => (
        <Chart
          key={measure}
          session={session}
          plot={plots.measurePlot(measure)}
          share={a.needsSurvey ? a.surveyed / a.length : 1}
          onClose={() => plots.toggleMeasure(measure)}
        />
      ))}
    </div>
  );
}
