import { inspect, panel } from "../choices";
import type { Session } from "../session";
import type { PageProps } from "./inspector";
import { List } from "./step";

export function showFirstDifference(session: Session): void {
  if (session.firstDifference === undefined) return;
  session.playback.stop(session.firstDifference);
  panel.value = session.b ? "differences" : "file";
}

export function Differences({ session, view }: PageProps) {
  const difference = session.difference.value;
  const step = view.a.state.setting("step");
  return (
    <>
      <div class="heading">
        <h2>{!difference ? "Comparing…" : difference.report ? "The replays differ" : "The replays are equal"}</h2>
      </div>
      {difference?.report && <pre class="report">{difference.report}</pre>}
      {!view.changes.length && (
        <p class="note">{view.b ? `State ${step} is the same in both.` : `B lacks state ${step}.`}</p>
      )}
      <List title={`Records that differ in state ${step}`} items={view.changes}>
        {({ table, key, what }) => (
          <button class="change" onClick={() => inspect({ table, key })}>
            <span>{view.a.state.label({ table, key })}</span>
            <small>{typeof what === "string" ? what : what.join(", ")}</small>
          </button>
        )}
      </List>
    </>
  );
}
