// Follows the recording that `lockstep view --listen` is receiving. See tools/cli/view/live.c.
import { signal } from "@preact/signals";
import { problem } from "./choices";
import { engineCode, session, show, waiting } from "./library";
import { Loader, Session } from "./session";
import { messageOf } from "./text";

const POLL_MS = 30;
const IDLE_POLL_MS = 200;

/** A later recording opens by itself, unless the user is looking into an earlier one. Then it waits to be accepted. */
export const newer = signal<"offered" | "accepted">();

const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));

interface Delivery {
  /** The latest recording's, from 1. If it is not the one asked for, there are no bytes. */
  number: number;
  ended: boolean;
  gameAddress: string;
  bytes: Blob;
}

async function ask(number: number, from: number): Promise<Delivery> {
  const response = await fetch(`recording?number=${number}&from=${from}`);
  if (!response.ok) throw new Error(response.statusText);
  const header = (name: string) => response.headers.get(`Lockstep-${name}`) ?? "";
  return {
    number: Number(header("Number")),
    ended: header("Ended") === "1",
    gameAddress: header("Address"),
    bytes: await response.blob(),
  };
}

/** Until it ends, is replaced, or the user opens something else. */
async function receive(number: number): Promise<void> {
  const loader = new Loader(await engineCode());
  let opened: Session | undefined;
  try {
    const take = await loader.receiver(`live-${number}.lsr`);
    for (let from = 0, ended = false; !ended && (!opened || session.value === opened); await pause(POLL_MS)) {
      const delivery = await ask(number, from).catch(() => undefined);
      const bytes = delivery?.bytes ?? new Blob();
      ended = delivery?.number !== number || delivery.ended;
      from += bytes.size;
      const track = bytes.size || ended ? await Promise.race([take(bytes, ended), loader.closed]) : undefined;
      if (!track || opened) continue;
      opened = new Session(loader, await loader.about, track);
      opened.playback.follow();
      show(opened, false);
    }
  } catch (error) {
    problem.value = messageOf(error);
    if (opened) opened.a.ended.value = true;
  }
  if (!opened) loader.close();
}

export async function followLive(): Promise<void> {
  try {
    for (let seen = 0; ; await pause(IDLE_POLL_MS)) {
      const { number, gameAddress } = await ask(0, 0);
      waiting.value = `Waiting for a game to send its recording to ${gameAddress}…`;
      if (number === seen) continue;
      const wanted = !session.value || session.value.playback.live.value || newer.value === "accepted";
      newer.value = wanted ? undefined : "offered";
      if (!wanted) continue;
      seen = number;
      await receive(number);
    }
  } catch {
    waiting.value = newer.value = undefined;
    problem.value = "`lockstep view` has stopped. What it delivered is still here, and can be saved.";
  }
}
