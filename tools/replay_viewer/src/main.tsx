import { effect } from "@preact/signals";
import { render } from "preact";
import { readAddress, writeAddress } from "./address";
import { problem } from "./choices";
import { isLive, openEmbedded, session } from "./library";
import { followLive } from "./live";
import { messageOf } from "./text";
import { App } from "./ui/app";
import { handleKey } from "./ui/keys";

// The engine and the replays come after this script.
addEventListener("DOMContentLoaded", () => {
  render(<App />, document.getElementById("app") ?? document.body);
  (isLive() ? followLive() : openEmbedded()).catch((error: unknown) => (problem.value = messageOf(error)));
});
addEventListener("keydown", handleKey);
addEventListener("hashchange", () => session.value && readAddress(session.value, location.hash));
effect(() => session.value && writeAddress(session.value));
effect(() => {
  document.title = [...(session.value?.tracks.map(({ name }) => name) ?? []), "Lockstep"].join(" · ");
});
