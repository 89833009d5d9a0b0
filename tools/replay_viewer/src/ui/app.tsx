import { useSignal } from "@preact/signals";
import { helpShown, problem } from "../choices";
import { compareWith, open, session, waiting } from "../library";
import { newer } from "../live";
import { Icon, IconButton } from "./controls";
import { Header } from "./header";
import { Help } from "./keys";
import { ObjectList } from "./objects";
import { Panel } from "./panel";
import { PlotRow } from "./plot";
import { Timeline } from "./timeline";
import { Transport } from "./transport";
import { Viewport } from "./viewport";

const Welcome = () => (
  <div class="welcome">
    <Icon name="logo" />
    <h1>{waiting.value ?? "Drop a replay here"}</h1>
    <p>{waiting.value ? "Or drop one" : "One"} .lsr file to watch, or two to compare. Nothing leaves this computer.</p>
  </div>
);

const Notices = () => (
  <div class="notices">
    {problem.value && (
      <div class="notice bad" role="alert">
        <span>{problem.value}</span>
        <IconButton icon="close" label="Dismiss" onClick={() => (problem.value = undefined)} />
      </div>
    )}
    {newer.value === "offered" && (
      <div class="notice">
        <span>The game has begun another recording.</span>
        <button onClick={() => (newer.value = "accepted")}>Follow it</button>
      </div>
    )}
  </div>
);

export function App() {
  const dragging = useSignal(false);
  const current = session.value;
  const over = (event: DragEvent) => {
    event.preventDefault();
    dragging.value = event.dataTransfer?.types.includes("Files") ?? false;
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    dragging.value = false;
    const files = [...(event.dataTransfer?.files ?? [])];
    const compares = event.target instanceof Element && event.target.closest("[data-compares]");
    if (files[0]) void (compares && files.length === 1 ? compareWith(files[0]) : open(files));
  };
  return (
    <div
      class="app"
      onDragOver={over}
      onDragLeave={(event) => (dragging.value = event.relatedTarget !== null)}
      onDrop={drop}
    >
      <Header session={current} />
      {current ? (
        <>
          <main>
            <ObjectList session={current} />
            <Viewport session={current} />
            <Panel session={current} />
          </main>
          <footer>
            <PlotRow session={current} />
            <Transport session={current} />
            <Timeline session={current} />
          </footer>
        </>
      ) : (
        <Welcome />
      )}
      <Notices />
      {helpShown.value && <Help />}
      {dragging.value && (
        <div class="drop">
          <div>Open</div>
          {current && <div data-compares>Compare with {current.a.name}</div>}
        </div>
      )}
    </div>
  );
}
