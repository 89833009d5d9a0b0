// The position that is wanted, and the clock that moves it.
import { signal } from "@preact/signals";
import { speed } from "./choices";
import type { Track } from "./track";

/** When simulating or drawing is too slow, play slows down and does not skip more than this. */
const LONGEST_TICK_SECONDS = 0.1;

export class Playback {
  readonly position = signal(0);
  readonly playing = signal(false);
  /** Whether it keeps to the newest state of a recording that is arriving, or did until that ended. */
  readonly live = signal(false);
  /** The positions that the timeline and the plots span; undefined for all. */
  readonly zoom = signal<[number, number]>();
  private request = 0;

  constructor(
    private readonly track: Track,
    private readonly stepsPerSecond: () => number,
    private readonly isBusy: () => boolean,
  ) {}

  get last(): number {
    return this.track.length - 1;
  }

  get span(): [number, number] {
    return this.zoom.value ?? [0, Math.max(this.last, 1)];
  }

  seek(position: number): void {
    const wanted = (this.position.value = Math.max(0, Math.min(Math.round(position), this.last)));
    const [from, to] = this.span;
    if (wanted < from || wanted > to) this.zoomTo(wanted - (to - from) / 2, to - from);
  }

  /** Pauses there. */
  stop(position: number): void {
    this.pause();
    this.seek(position);
  }

  zoomTo(from: number, size: number): void {
    const start = Math.max(0, Math.min(from, this.last - size));
    this.zoom.value = size < this.last ? [start, start + size] : undefined;
  }

  pause(): void {
    this.playing.value = this.live.value = false;
    cancelAnimationFrame(this.request);
  }

  toggle(): void {
    if (this.playing.value) this.pause();
    else this.play();
  }

  follow(): void {
    this.play();
    this.seek(this.last);
    this.live.value = true;
  }

  /** At the end of a recording that is still arriving, it waits for more. */
  play(): void {
    this.pause();
    if (this.position.value === this.last && this.track.ended.value) this.seek(0);
    this.playing.value = true;
    let owed = 0;
    let before: number | undefined;
    const tick = (now: number) => {
      this.request = requestAnimationFrame(tick);
      if (this.isBusy()) return;
      owed += Math.min((now - (before ?? now)) / 1000, LONGEST_TICK_SECONDS) * this.stepsPerSecond() * speed.value;
      before = now;
      this.seek(this.live.value ? this.last : this.position.value + Math.floor(owed));
      owed %= 1;
      if (this.position.value < this.last || !this.track.ended.value) return;
      this.playing.value = false;
      cancelAnimationFrame(this.request);
    };
    this.request = requestAnimationFrame(tick);
  }
}
