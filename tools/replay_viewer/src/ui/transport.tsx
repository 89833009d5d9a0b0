import { useSignal } from "@preact/signals";
import { SPEEDS, problem, speed } from "../choices";
import { MEASURES, type Measure } from "../plots";
import type { Session } from "../session";
import { clock } from "../text";
import { IconButton, Toggle } from "./controls";
import { showFirstDifference } from "./differences";

function StepBox({ session: { a, playback, view } }: { session: Session }) {
  const draft = useSignal<string>();
  const step = a.stepAt(playback.position.value);
  const go = (input: HTMLInputElement) => {
    const position = /^\d+$/.test(input.value.trim()) ? a.positionOf({ step: Number(input.value) }) : undefined;
    if (position === undefined) problem.value = `${a.name} has no step "${input.value}".`;
    else playback.stop(position);
    input.blur();
  };
  return (
    <label class="step">
      Step
      <input
        inputMode="numeric"
        value={draft.value ?? step}
        onFocus={({ currentTarget }) => (draft.value = currentTarget.value) && currentTarget.select()}
        onInput={({ currentTarget }) => (draft.value = currentTarget.value)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && go(currentTarget)}
        onBlur={() => (draft.value = undefined)}
      />
      <span>of {a.stepAt(playback.last)}</span>
      <code>{view.value && clock(step / view.value.a.state.setting("rate"))}</code>
    </label>
  );
}

export function Transport({ session }: { session: Session }) {
  const { playback, plots } = session;
  const playing = playback.playing.value;
  session.watchProgress();
  const chooseSpeed = (select: HTMLSelectElement) => {
    speed.value = Number(select.value);
    select.blur();
  };
  return (
    <div class="transport">
      <IconButton icon="first" label="First step" onClick={() => playback.stop(0)} />
      <IconButton icon="back" label="Step back" onClick={() => playback.stop(playback.position.value - 1)} />
      <IconButton
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        onClick={() => playback.toggle()}
      />
      <IconButton icon="forward" label="Step forward" onClick={() => playback.stop(playback.position.value + 1)} />
      <IconButton icon="last" label="Last step" onClick={() => playback.stop(Infinity)} />
      <select aria-label="Speed" value={speed.value} onChange={(event) => chooseSpeed(event.currentTarget)}>
        {SPEEDS.map((each) => (
          <option value={each}>{each}×</option>
        ))}
      </select>
      <StepBox session={session} />
      {!session.a.ended.value && (
        <Toggle on={playback.live.value} onClick={() => playback.follow()}>
          live
        </Toggle>
      )}
      {session.firstDifference !== undefined && (
        <button class="alarm" onClick={() => showFirstDifference(session)}>
          First difference
        </button>
      )}
      {playback.zoom.value && <button onClick={() => (playback.zoom.value = undefined)}>Zoom out</button>}
      <span class="spring" />
      <small>Plot</small>
      {(Object.keys(MEASURES) as Measure[]).map((measure) => (
        <Toggle on={plots.measures.value.includes(measure)} onClick={() => plots.toggleMeasure(measure)}>
          {MEASURES[measure].title}
        </Toggle>
      ))}
    </div>
  );
}
