// Runs a WASI program with this machine's files: node run-wasi.mjs PROGRAM.wasm [ARGUMENT...]
import { readFileSync } from "node:fs";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
try {
    if (args.length === 0) throw new Error("usage: node run-wasi.mjs PROGRAM.wasm [ARGUMENT...]");
    const wasi = new WASI({
        version: "preview1",
        args,
        env: { PWD: process.cwd() },
        preopens: { "/": "/" },
        returnOnExit: true,
    });
    const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
        wasi_snapshot_preview1: wasi.wasiImport,
    });
    process.exitCode = wasi.start(instance);
} catch (error) {
    // Node's own status for this would be 1, which to a verifier means a divergence.
    console.error(`error: ${error.message}`);
    process.exitCode = 2;
}
