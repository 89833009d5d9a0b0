// What the file holds for the step from the state on show, and what the step before it reported.
import type { ComponentChildren } from "preact";
import { inspect } from "../choices";
import type { Frame } from "../session";
import { type State, bodyReference, keyText } from "../state/state";
import { typeName } from "../state/values";
import { brief, counted, grouped } from "../text";
import type { PageProps } from "./inspector";

const MOST_SHOWN = 200;
const MOST_INPUT_BYTES = 64;

const OUTCOMES: Partial<Record<string, string>> = {
  unhashed: "The recording stops during this step, as after a crash. The next state cannot be checked.",
  failed: "This step failed in the game, or was abandoned.",
  restore: "The game restored a snapshot here, so this step never ran.",
  end: "The recording ends here.",
};

export function List<Item>(props: {
  title: string;
  items: Item[];
  total?: number;
  children: (item: Item, index: number) => ComponentChildren;
}) {
  const { title, items, total = items.length } = props;
  return total ? (
    <section aria-label={title}>
      <h3>
        {title} <small>{grouped(total)}</small>
      </h3>
      <ul>
        {items.slice(0, MOST_SHOWN).map((item, index) => (
          <li>{props.children(item, index)}</li>
        ))}
        {total > MOST_SHOWN && <li class="zero">and {grouped(total - MOST_SHOWN)} more</li>}
      </ul>
    </section>
  ) : null;
}

const BodyLink = ({ state, body, bare }: { state: State; body: bigint; bare?: boolean }) => (
  <button class="link" onClick={() => inspect(bodyReference(body))}>
    {bare ? state.bodyName(body) || keyText(body) : state.bodyLabel(body)}
  </button>
);

function Command({ state, text, differs }: { state: State; text: string; differs: boolean }) {
  const [name, ...rest] = text.split(/ (.*)/s);
  const parts = rest.join("").split(/(?<=(?:^| )body(?:_\w+)?=)(\d+)/);
  return (
    <code class={differs ? "differs" : undefined}>
      <b>{name}</b> {parts.map((part, i) => (i % 2 ? <BodyLink state={state} body={BigInt(part)} bare /> : part))}
    </code>
  );
}

function Events({ state }: { state: State }) {
  const events = state.table("events");
  return (
    <List title="Events of the step before" items={[...Array(events.count).keys()]}>
      {(row) => {
        const [type, a, b, speed] = [
          typeName(events, row),
          events.bits(row, "a"),
          events.bits(row, "b"),
          events.number(row, "speed"),
        ];
        return (
          <code>
            <button class="link plain" onClick={() => inspect({ table: "events", key: events.key(row) })}>
              <b>{type}</b>
            </button>{" "}
            {type === "joint break" ? state.label({ table: "joints", key: [a] }) : <BodyLink state={state} body={a} />}{" "}
            {b > 0n && <BodyLink state={state} body={b} />} {speed > 0 && `${brief(speed)} m/s`}
          </code>
        );
      }}
    </List>
  );
}

function inputText(bytes: Uint8Array): string {
  const digits = Array.from(bytes.subarray(0, MOST_INPUT_BYTES), (byte) => byte.toString(16).padStart(2, "0"));
  return digits.join(" ") + (bytes.length > MOST_INPUT_BYTES ? ` … (${counted(bytes.length, "byte")})` : "");
}

function Contents({ frame, other, side }: { frame: Frame; other?: Frame; side?: string }) {
  const { state, commandCount, marks, inputs, gameHashes, queryCount } = frame;
  const isEmpty = commandCount + marks.length + inputs.length + gameHashes.length + queryCount === 0;
  return (
    <>
      <div class="heading">
        {side && <b class={`side ${side.toLowerCase()}`}>{side}</b>}
        <h2>Step {state.setting("step")}</h2>
        <small>{queryCount > 0 && counted(queryCount, "query", "queries")}</small>
      </div>
      <p class="note">
        {OUTCOMES[frame.outcome] ?? (isEmpty ? "The game gave no commands." : "The view shows the state before these.")}
      </p>
      <List title="Marks" items={marks}>
        {(text) => text}
      </List>
      <List title="Commands" items={frame.commands} total={commandCount}>
        {(text, i) => <Command state={state} text={text} differs={other !== undefined && other.commands[i] !== text} />}
      </List>
      <List title="Inputs" items={inputs}>
        {({ channel, bytes }) => (
          <code>
            <b>channel {channel}</b> {inputText(bytes)}
          </code>
        )}
      </List>
      <List title="The game's hashes" items={gameHashes}>
        {([name, hash], i) => (
          <code class={other && other.gameHashes[i]?.[1] !== hash ? "differs" : undefined}>
            <b>{name}</b> {hash}
          </code>
        )}
      </List>
      <Events state={state} />
    </>
  );
}

export const Step = ({ view: { a, b } }: PageProps) => (
  <>
    <Contents frame={a} other={b} side={b && "A"} />
    {b && <Contents frame={b} other={a} side="B" />}
  </>
);
