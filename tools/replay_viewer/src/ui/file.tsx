// Each file's header and marks, and what checking it has found.
import { fileOf, save } from "../library";
import type { Session } from "../session";
import { byteSize } from "../text";
import type { Track } from "../track";
import type { PageProps } from "./inspector";
import { List } from "./step";

const TRACES = { none: "none", full: "of everything, shown as recorded", watched: "of some bodies, shown as recorded" };

const Facts = ({ facts }: { facts: [string, string][] }) => (
  <dl class="facts">
    {facts.map(([name, value]) => (
      <>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </>
    ))}
  </dl>
);

function OneFile({ session, track }: { session: Session; track: Track }) {
  session.watchProgress();
  const info = track.info.value;
  const trouble = [track.error, info.damage, track.divergence?.report].filter(Boolean).join("\n");
  return (
    <>
      <div class="heading">
        <h2>{track.name}</h2>
        <small>{byteSize(track.parts.reduce((sum, { size }) => sum + size, 0))}</small>
        <button onClick={() => save(fileOf(track))}>Save</button>
      </div>
      {trouble && <pre class="report">{trouble}</pre>}
      {info.revision !== session.engine.revision && (
        <p class="note warn">
          This file has physics revision {info.revision}, and this page's engine {session.engine.revision}. Keyframes
          and traces are shown as recorded, and the steps between are approximate. To play it exactly, give{" "}
          <code>lockstep view --engine</code> the engine.wasm of Lockstep {info.version}.
        </p>
      )}
      <Facts
        facts={[
          ["states", `${track.stepAt(0)} to ${track.stepAt(track.length - 1)}`],
          ["restores", String(info.runs.length - 1)],
          ["trace", TRACES[info.trace]],
          ["recorded by", `Lockstep ${info.version}, revision ${info.revision}`],
          ["recorded on", info.platform],
          ["played by", `Lockstep ${session.engine.version}, revision ${session.engine.revision}`],
        ]}
      />
      {info.metadata.length > 0 && <h3>Metadata</h3>}
      <Facts facts={info.metadata} />
      <List title="Marks" items={track.marks}>
        {({ position, text }) => (
          <button
            class="change"
            onClick={() => session.playback.stop(session.a.positionOf(track.momentAt(position)) ?? 0)}
          >
            <span>{text}</span>
            <small>step {track.stepAt(position)}</small>
          </button>
        )}
      </List>
    </>
  );
}

export const FileFacts = ({ session }: PageProps) => (
  <>
    {session.tracks.map((track) => (
      <OneFile session={session} track={track} />
    ))}
  </>
);
