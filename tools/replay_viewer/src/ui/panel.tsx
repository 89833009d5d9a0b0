import { panel } from "../choices";
import type { Session } from "../session";
import { Differences } from "./differences";
import { FileFacts } from "./file";
import { Inspector } from "./inspector";
import { Step } from "./step";

const PAGES = { inspector: Inspector, step: Step, differences: Differences, file: FileFacts };

export function Panel({ session }: { session: Session }) {
  const names = (Object.keys(PAGES) as (keyof typeof PAGES)[]).filter((name) => session.b ?? name !== "differences");
  const Page = PAGES[panel.value];
  const view = session.view.value;
  return (
    <aside class="panel">
      <div role="tablist">
        {names.map((name) => (
          <button role="tab" aria-selected={panel.value === name} onClick={() => (panel.value = name)}>
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" key={panel.value}>
        {view && <Page session={session} view={view} />}
      </div>
    </aside>
  );
}
