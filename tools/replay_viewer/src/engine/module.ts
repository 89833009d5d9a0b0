// The page's side of engine/interface.h.
import { WASI } from "@bjorn3/browser_wasi_shim";

const LATEST_INTERFACE = 1;
const ARGUMENT_SIZE = 1024;

interface Exports {
  memory: WebAssembly.Memory;
  engine_about(): void;
  engine_argument(): number;
  recording_new(): number;
  recording_space(recording: number, size: number): number;
  recording_read(recording: number, ended: number): void;
  recording_diff(a: number, b: number): void;
  cursor_new(recording: number, checks: number): number;
  cursor_seek(cursor: number, position: number): void;
  cursor_explain(cursor: number): void;
  cursor_measure(cursor: number): void;
  cursor_frame(cursor: number): void;
  cursor_record(cursor: number): void;
  cursor_triangles(cursor: number, body: bigint, shape: number): void;
  cursor_lines(cursor: number, x: number, y: number, z: number): void;
}

/** A call's named values. A name that an engine does not know reads as an empty list. */
export class Reply {
  readonly values = new Map<string, (number | string | Uint8Array<ArrayBuffer>)[]>();
  /** The address that the call returned, if any. */
  address = 0;

  numbers = (name: string) => (this.values.get(name) ?? []).filter((value) => typeof value === "number");
  texts = (name: string) => (this.values.get(name) ?? []).filter((value) => typeof value === "string");
  blocks = (name: string) => (this.values.get(name) ?? []).filter((value) => typeof value === "object");
  number = (name: string) => this.numbers(name)[0] ?? 0;
  text = (name: string) => this.texts(name)[0] ?? "";

  /** The name's blocks, end to end. */
  bytes(name: string): ArrayBuffer {
    const blocks = this.blocks(name);
    if (blocks.length === 1 && blocks[0]) return blocks[0].buffer;
    const all = new Uint8Array(blocks.reduce((size, block) => size + block.length, 0));
    blocks.reduce((at, block) => (all.set(block, at), at + block.length), 0);
    return all.buffer;
  }
}

export class Engine {
  private exports!: Exports;
  private reply = new Reply();
  private readonly names = new Map<number, string>();
  private readonly decoder = new TextDecoder();

  /** Returns the engine's reply about itself. */
  async load(code: ArrayBuffer): Promise<Reply> {
    const wasi = new WASI([], [], [], { debug: false });
    const lockstep = {
      number: (name: number, value: number) => this.receive(name, value),
      text: (name: number, text: number) => this.receive(name, this.textAt(text)),
      bytes: (name: number, at: number, size: number) => this.receive(name, this.memoryAt(at, size).slice()),
    };
    const { instance } = await WebAssembly.instantiate(code, { lockstep, wasi_snapshot_preview1: wasi.wasiImport });
    if (!("engine_about" in instance.exports)) throw new Error("this WebAssembly module is no Lockstep viewer engine");
    this.exports = instance.exports as unknown as Exports;
    wasi.initialize({ exports: this.exports });
    const about = this.call((engine) => engine.engine_about());
    if (about.number("interface") > LATEST_INTERFACE)
      throw new Error(`the engine of Lockstep ${about.text("version")} needs that release's viewer, or a later one`);
    return about;
  }

  /** Throws the engine's error. */
  call(action: (engine: Exports) => unknown, argument?: string): Reply {
    if (argument !== undefined) {
      const room = this.memoryAt(this.exports.engine_argument(), ARGUMENT_SIZE);
      room[new TextEncoder().encodeInto(argument, room.subarray(0, -1)).written] = 0;
    }
    const reply = (this.reply = new Reply());
    reply.address = Number(action(this.exports));
    if (reply.values.has("error")) throw new Error(reply.text("error"));
    return reply;
  }

  /** Valid until the next call. Addresses come as signed integers. */
  memoryAt(address: number, size?: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size);
  }

  private textAt(address: number): string {
    const rest = this.memoryAt(address);
    return this.decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  private receive(address: number, value: number | string | Uint8Array<ArrayBuffer>): void {
    const name = this.names.get(address) ?? this.textAt(address);
    this.names.set(address, name);
    if (!this.reply.values.get(name)?.push(value)) this.reply.values.set(name, [value]);
  }
}
