// Which replays are open: those that came with the page, those dropped on it, or a running game's.
import { batch, effect, signal } from "@preact/signals";
import { following, panel, problem, selection } from "./choices";
import { readAddress } from "./address";
import { replaysIn } from "./desync_report";
import { type Session, openSession } from "./session";
import { messageOf } from "./text";
import type { Track } from "./track";

export const session = signal<Session>();
/** Counts the times that something else was opened, as against the same scene with or without a second replay. */
export const scenesOpened = signal(0);
/** What is being waited for, while there is nothing to show. */
export const waiting = signal<string>();

const bytesOf = async (base64: string) => (await fetch(`data:application/octet-stream;base64,${base64}`)).arrayBuffer();
const embedded = (role: string) => [...document.querySelectorAll<HTMLElement>(`script[data-role=${role}]`)];

let engine: Promise<ArrayBuffer> | undefined;

export function engineCode(): Promise<ArrayBuffer> {
  const [element] = embedded("engine");
  if (!element) return Promise.reject(new Error("This page has no engine. Make one with `lockstep view`."));
  return (engine ??= bytesOf(element.textContent));
}

export const isLive = (): boolean => embedded("live").length > 0;

export function show(next: Session, keepsPlace: boolean): void {
  const before = session.value;
  const moment = keepsPlace ? before?.a.momentAt(before.playback.position.value) : undefined;
  before?.close();
  batch(() => {
    if (moment) {
      next.playback.seek(next.a.positionOf(moment) ?? 0);
    } else {
      selection.value = undefined;
      following.value = false;
      ++scenesOpened.value;
    }
    panel.value = next.b ? "differences" : "inspector";
    problem.value = undefined;
    session.value = next;
  });
}

let latest = 0;

/** What is open stays so if these cannot be opened. */
export async function open(files: File[], keepsPlace = false): Promise<void> {
  const attempt = ++latest;
  waiting.value = `Opening ${files.map(({ name }) => name).join(" and ")}…`;
  try {
    const replays = (await Promise.all(files.map(replaysIn))).flat();
    if (replays.length > 2) throw new Error(`Open one replay, or two to compare, and not ${replays.length}.`);
    const opened = await openSession(await engineCode(), replays);
    if (attempt === latest) show(opened, keepsPlace);
    else opened.close();
  } catch (error) {
    problem.value = messageOf(error);
  }
  waiting.value = undefined;
}

export const fileOf = (track: Track): File => new File(track.parts, track.name);

export function compareWith(other: File): Promise<void> {
  return open(session.value ? [fileOf(session.value.a), other] : [other], true);
}

/** A page that compares opens at the first difference, unless its address names a step. */
export async function openEmbedded(): Promise<void> {
  const read = async ({ textContent, dataset }: HTMLElement) =>
    new File([await bytesOf(textContent)], new TextDecoder().decode(await bytesOf(dataset.name ?? "")));
  const files = await Promise.all(embedded("replay").map(read));
  const address = location.hash;
  if (files.length) await open(files);
  const opened = session.value;
  if (!opened || readAddress(opened, address)) return;
  const stop = effect(() => {
    if (!opened.difference.value) return;
    queueMicrotask(() => {
      stop();
      if (!opened.playback.position.value) opened.playback.seek(opened.firstDifference ?? 0);
    });
  });
}

export function save(file: File): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
