import type { Series } from "../series";
import type { Session } from "../session";
import { Ruler, columns, placeOf } from "./ruler";

const COLUMNS = 600;
const MOST_FLAGS = 150;
/** Of the timeline's width: flags nearer than this share one label. */
const LABEL_ROOM = 0.08;

/** A bar for each column, taller for more, as one path in a unit square. */
function bars(series: Series, [from, to]: [number, number]): string {
  const counts = columns([from, to], COLUMNS).map(([first, end]) => ({
    first,
    end,
    most: series.over(first, end).most || 0,
  }));
  const tallest = Math.log1p(Math.max(...counts.map(({ most }) => most)));
  return counts
    .filter(({ most }) => most > 0)
    .map(({ first, end, most }) => {
      const height = 0.25 + (0.75 * Math.log1p(most)) / tallest;
      return `M${(first - 0.5 - from) / (to - from)} 1v${-height}h${(end - first) / (to - from)}V1z`;
    })
    .join("");
}

const Lane = ({ name, path }: { name: string; path: string }) => (
  <svg class={`lane ${name}`} viewBox="0 0 1 1" preserveAspectRatio="none">
    <path d={path} />
  </svg>
);

/** About ten round positions. */
function ticks([from, to]: [number, number], firstStep: number): number[] {
  const decade = 10 ** Math.floor(Math.log10(Math.max((to - from) / 10, 1)));
  const gap = decade * ([1, 2, 5].find((times) => (to - from) / (decade * times) <= 12) ?? 10);
  const first = Math.ceil((from + firstStep) / gap) * gap - firstStep;
  return Array.from({ length: Math.floor((to - first) / gap) + 1 }, (_, i) => first + i * gap);
}

function Flags({ session }: { session: Session }) {
  const { a, playback, firstDifference } = session;
  const [from, to] = playback.span;
  session.watchProgress();
  const restores = a.info.value.runs
    .slice(1)
    .map(({ position, step }) => ({ position, text: `restored to ${step}`, kind: "restore" }));
  const all = [...a.marks.map((mark) => ({ ...mark, kind: "mark" })), ...restores]
    .filter(({ position }) => position >= from && position <= to)
    .sort((one, other) => one.position - other.position);
  const flags = all.filter(
    ({ position }, i) =>
      i === 0 ||
      Math.floor((MOST_FLAGS * position) / (to - from)) >
        Math.floor((MOST_FLAGS * (all[i - 1]?.position ?? 0)) / (to - from)),
  );
  return (
    <div class="lane flags">
      {flags.map(({ position, text, kind }, i) => (
        <span class={`flag ${kind}`} style={placeOf(position, playback)} title={`Step ${a.stepAt(position)}: ${text}`}>
          {(flags[i + 1]?.position ?? Infinity) - position >= LABEL_ROOM * (to - from) && text}
        </span>
      ))}
      {firstDifference !== undefined && (
        <i class="parting" title="First difference" style={placeOf(firstDifference, playback)} />
      )}
    </div>
  );
}

export function Timeline({ session }: { session: Session }) {
  const { a, playback } = session;
  const { span } = playback;
  session.watchProgress();
  return (
    <div class="timeline" aria-label="Timeline">
      <div class="lane-names">
        <span />
        <span>Marks</span>
        <span>Commands</span>
        <span>Events</span>
      </div>
      <Ruler playback={playback}>
        <div class="lane ticks">
          {ticks(span, a.stepAt(0)).map((position) => (
            <span style={placeOf(position, playback)}>{a.stepAt(position)}</span>
          ))}
          <i class="surveyed" style={{ width: placeOf(Math.max(a.surveyed, span[0]), playback).left }} />
          <Lane name="diverged" path={bars(a.series("diverged"), span)} />
        </div>
        <Flags session={session} />
        <Lane name="commands" path={bars(a.series("commands"), span)} />
        <Lane name="events" path={bars(a.series("events"), span)} />
      </Ruler>
    </div>
  );
}
