import { helpShown, panel } from "../choices";
import { compareWith, fileOf, open } from "../library";
import type { Session } from "../session";
import { counted, grouped } from "../text";
import type { Track } from "../track";
import { Icon, IconButton } from "./controls";

/** A class, and what this browser has found of the file. */
function verdict({ engine }: Session, track: Track): [string, string] {
  const { revision, damage, complete } = track.info.value;
  const steps = counted(track.agreed, "step");
  if (track.error) return ["bad", `Unplayable after step ${track.stepAt(Math.max(track.surveyed - 1, 0))}`];
  if (revision !== engine.revision) return ["warn", `Physics revision ${revision}: approximate`];
  if (track.divergence) return ["bad", `Diverges here in step ${track.stepAt(track.divergence.position - 1)}`];
  if (!track.ended.value) return ["live", `Live · ${steps} verified`];
  if (track.needsSurvey) return ["busy", `Verifying ${Math.floor((100 * track.surveyed) / track.length)}%`];
  if (damage) return ["bad", `Damaged after step ${grouped(track.stepAt(track.length - 1))}`];
  if (!track.agreed) return ["busy", "No steps to verify"];
  return complete ? ["good", `${steps} verified`] : ["warn", `Cut short · ${steps} verified`];
}

function FileChip({ session, track }: { session: Session; track: Track }) {
  session.watchProgress();
  const [kind, text] = verdict(session, track);
  const explain = () => {
    panel.value = "file";
    if (track === session.a && track.divergence) session.playback.stop(track.divergence.position);
  };
  return (
    <div class="file">
      {session.b && <b class={track === session.a ? "side a" : "side b"}>{track === session.a ? "A" : "B"}</b>}
      <span class="name" title={track.name}>
        {track.name}
      </span>
      <button class={`verdict ${kind}`} onClick={explain}>
        {text}
      </button>
      {track === session.b && (
        <IconButton icon="close" label="Stop comparing" onClick={() => void open([fileOf(session.a)], true)} />
      )}
    </div>
  );
}

function Chooser({
  label,
  multiple,
  onFiles,
}: {
  label: string;
  multiple?: boolean;
  onFiles: (first: File, all: File[]) => Promise<void>;
}) {
  const take = (input: HTMLInputElement) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files[0]) void onFiles(files[0], files);
  };
  return (
    <label class="button">
      {label}
      <input type="file" accept=".lsr" multiple={multiple} onChange={(event) => take(event.currentTarget)} />
    </label>
  );
}

export const Header = ({ session }: { session?: Session }) => (
  <header>
    <div class="brand">
      <Icon name="logo" /> Lockstep
    </div>
    {session?.tracks.map((track) => (
      <FileChip session={session} track={track} />
    ))}
    <span class="spring" />
    {session?.b && <button onClick={() => void open(session.tracks.map(fileOf).reverse(), true)}>Swap</button>}
    <Chooser label="Open" multiple onFiles={(_, all) => open(all)} />
    {session && <Chooser label="Compare" onFiles={compareWith} />}
    <button class="square" aria-label="Shortcuts" title="Shortcuts" onClick={() => (helpShown.value = true)}>
      ?
    </button>
  </header>
);
