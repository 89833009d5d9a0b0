// Every field of the selected record and of those that belong to it, from the layouts that the engine gives.
import { useSignal } from "@preact/signals";
import { exactValues, inspect, selection } from "../choices";
import type { Session, View } from "../session";
import { sameBytes } from "../state/compare";
import type { Reference } from "../state/state";
import { type Field, FieldType, type Table } from "../state/table";
import { bitsText, elementName, isNumeric, isReal, typeName, ulps, valueText } from "../state/values";
import { grouped } from "../text";
import { Toggle } from "./controls";

const MOST_RELATED = 100;
/** A position this far out has no short form that would show it moving. */
const FAR = 1e5;

export interface PageProps {
  session: Session;
  view: View;
}

/** The record in one replay's state. */
type Side = { table: Table; row: number } | undefined;

function Value({ side, field, element, exact }: { side: Side; field: Field; element: number; exact: boolean }) {
  if (!side) return <span class="zero">–</span>;
  const { table, row } = side;
  const bits = table.bits(row, field.name, element);
  const text = valueText(table, row, field, element, exact);
  const target = table.target(field);
  if (target)
    return (
      <button class="link" onClick={() => inspect({ table: target, key: [bits] })}>
        {text}
      </button>
    );
  const whole = valueText(table, row, field, element, true);
  return (
    <span
      class={text === "0" ? "zero" : undefined}
      title={isReal(field) ? `${whole} (${bitsText(field, bits)})` : whole}
    >
      {text}
    </span>
  );
}

/** An element in full, in each replay. */
function ExactRow({ sides, field, element }: { sides: Side[]; field: Field; element: number }) {
  const [a, b] = sides.map((side) => side?.table.bits(side.row, field.name, element));
  const apart = a !== undefined && b !== undefined && a !== b && isReal(field) ? ulps(field, a, b) : undefined;
  return (
    <div class={apart ? "exact differs" : "exact"}>
      <small>{elementName(field, element)}</small>
      {sides.map((side) => (
        <Value side={side} field={field} element={element} exact />
      ))}
      {sides.length > 1 && (
        <small class="ulps">{apart && (apart < 1e4 ? String(apart) : Number(apart).toExponential(0))}</small>
      )}
    </div>
  );
}

function FieldRow({
  session,
  view,
  record,
  sides,
  field,
}: PageProps & { record: Reference; sides: Side[]; field: Field }) {
  const { plots } = session;
  const plot = plots.find(record, field.name);
  const togglePlot = () => (plot ? plots.remove(plot) : plots.add(record, view.a.state.label(record), field));
  const elements = [...Array(isNumeric(field) ? field.count : 1).keys()];
  const [a, b] = sides.map((side) => side?.table.bytes(side.row, field.name));
  const differs = a && b && !sameBytes(a, b);
  const isFar =
    field.type === FieldType.Fixed &&
    sides[0]?.table.numbers(sides[0].row, field.name).some((value) => Math.abs(value) >= FAR);
  const exact = exactValues.value || differs === true || isFar === true;
  return (
    <div class={`field ${exact ? "tall" : ""} ${differs ? "changed" : ""}`} data-field={field.name}>
      <button
        class="label"
        aria-pressed={plot !== undefined}
        disabled={!isNumeric(field)}
        title={`Plot ${field.name}`}
        onClick={togglePlot}
      >
        {field.name}
      </button>
      {exact ? (
        elements.map((element) => <ExactRow sides={sides} field={field} element={element} />)
      ) : (
        <div class={`values of-${Math.min(elements.length, 4)}`}>
          {elements.map((element) => (
            <Value side={sides[0] ?? sides[1]} field={field} element={element} exact={false} />
          ))}
        </div>
      )}
    </div>
  );
}

function Fields({ session, view, record }: PageProps & { record: Reference }) {
  const sides = (view.b ? [view.a, view.b] : [view.a]).map(({ state }): Side => {
    const table = state.table(record.table);
    const row = table.find(record.key);
    return row === undefined ? undefined : { table, row };
  });
  const present = sides[0] ?? sides[1];
  if (!present) return <p class="empty">It does not exist at this step.</p>;
  return (
    <div class="fields">
      {sides.includes(undefined) && <p class="note">Only {sides[0] ? "A" : "B"} has it at this step.</p>}
      {sides.length > 1 && (
        <div class="exact heads">
          <small />
          <span>
            <b class="side a">A</b>
          </span>
          <span>
            <b class="side b">B</b>
          </span>
          <small>ulps</small>
        </div>
      )}
      {[...present.table.fields.values()].map((field) => (
        <FieldRow session={session} view={view} record={record} sides={sides} field={field} />
      ))}
    </div>
  );
}

function Related({ session, view, record }: PageProps & { record: Reference }) {
  const open = useSignal(false);
  const { state } = view.a;
  const table = state.table(record.table);
  const type = typeName(table, table.find(record.key) ?? 0);
  const label = ["contacts", "joints"].includes(record.table) ? state.label(record) : record.key.slice(1).join(" ");
  return (
    <details onToggle={(event) => (open.value = event.currentTarget.open)}>
      <summary>
        <b>{record.table}</b> {label} {type}
      </summary>
      {open.value && <Fields session={session} view={view} record={record} />}
    </details>
  );
}

export function Inspector({ session, view }: PageProps) {
  const record = selection.value ?? { table: "settings", key: [] };
  const related = view.a.state.related(record).filter(({ table }) => table !== "names");
  return (
    <>
      <div class="heading">
        <h2>{selection.value ? view.a.state.label(record) : "World settings"}</h2>
        <small>{record.table === "bodies" ? "" : selection.value?.table}</small>
        <Toggle
          on={exactValues.value}
          title="Show every digit"
          onClick={() => (exactValues.value = !exactValues.value)}
        >
          exact
        </Toggle>
      </div>
      {!selection.value && <p class="note">Click a body to inspect it, and a field's name to plot it.</p>}
      <Fields session={session} view={view} record={record} />
      {related.slice(0, MOST_RELATED).map((each) => (
        <Related key={[each.table, ...each.key].join()} session={session} view={view} record={each} />
      ))}
      {related.length > MOST_RELATED && <p class="note">And {grouped(related.length - MOST_RELATED)} more.</p>}
    </>
  );
}
