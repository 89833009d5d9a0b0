// The list of a table's records. Only the rows in sight are made.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { inspect, selection } from "../choices";
import { stateColour } from "../scene/colours";
import type { Session } from "../session";
import { type State, keyText, sameRecord } from "../state/state";
import type { Table } from "../state/table";
import { typeName } from "../state/values";
import { grouped } from "../text";
import { Swatch } from "./controls";
import { frameSelection } from "./viewport";

const ROW_HEIGHT = 26;

function describe(state: State, table: Table, row: number) {
  const reference = { table: table.name, key: table.key(row) };
  const role = table.name === "bodies" ? state.bodyState(row) : undefined;
  const key = table.bits(row, "key");
  const detail = role ? (state.bodyName(key) ? keyText(key) : "") : (typeName(table, row) ?? "");
  return { reference, role, detail, label: state.label(reference) };
}

/** The rows that have every word in their name, key, type or state. */
function search(state: State, table: Table, query: string): number[] {
  const words = query.toLowerCase().split(/\s+/);
  return [...Array(table.count).keys()].filter((row) => {
    const { reference, role = "", detail, label } = describe(state, table, row);
    const text = [label, detail, role, ...reference.key].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function Rows({ session, name, query }: { session: Session; name: string; query: string }) {
  const list = useRef<HTMLDivElement>(null);
  const scrolled = useSignal(0);
  const view = session.view.value;
  const table = view?.a.state.table(name);
  const found = view && table && query ? search(view.a.state, table, query) : undefined;

  useEffect(() => {
    const row = selection.value?.table === name ? table?.find(selection.value.key) : undefined;
    const top = ROW_HEIGHT * (row === undefined ? -1 : (found?.indexOf(row) ?? row));
    const box = list.current;
    if (box && top >= 0 && (top < box.scrollTop || top + ROW_HEIGHT > box.scrollTop + box.clientHeight))
      box.scrollTop = top - box.clientHeight / 2;
  }, [selection.value, !view]);
  if (!view || !table) return null;

  const count = found?.length ?? table.count;
  const first = Math.min(Math.floor(scrolled.value / ROW_HEIGHT), Math.max(count - 1, 0));
  const rows = Array.from({ length: Math.min(count - first, Math.ceil(innerHeight / ROW_HEIGHT)) }, (_, i) =>
    describe(view.a.state, table, found?.[first + i] ?? first + i),
  );
  return (
    <div class="rows" ref={list} onScroll={(event) => (scrolled.value = event.currentTarget.scrollTop)}>
      <div style={{ height: `${count * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
        {rows.map(({ reference, role, detail, label }) => (
          <button
            class="row"
            aria-pressed={sameRecord(selection.value, reference)}
            onClick={() => inspect(reference)}
            onDblClick={() => frameSelection(session)}
          >
            {role && <Swatch colour={stateColour(view.changed, reference.key[0] ?? 0n, role)} />}
            <span class="name">{label}</span>
            <small>{detail}</small>
          </button>
        ))}
      </div>
      {!count && <p class="empty">{query ? "Nothing matches." : "There are none at this step."}</p>}
    </div>
  );
}

export function ObjectList({ session }: { session: Session }) {
  const name = useSignal("bodies");
  const query = useSignal("");
  const state = session.view.value?.a.state;
  const names = new Set(["bodies", ...(state?.tables.keys() ?? []), name.value]);
  return (
    <aside class="objects" aria-label="Objects">
      <div class="finder">
        <select aria-label="Table" value={name.value} onChange={(event) => (name.value = event.currentTarget.value)}>
          {[...names].map((each) => (
            <option key={each} value={each}>
              {each} ({grouped(state?.table(each).count ?? 0)})
            </option>
          ))}
        </select>
        <input
          type="search"
          placeholder="Name, key or state"
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
      </div>
      <Rows session={session} name={name.value} query={query.value.trim()} />
    </aside>
  );
}
