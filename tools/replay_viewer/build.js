// Writes viewer.html, the page with no engine and no replay, which `lockstep view` appends.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const packages = new Set();

function bundle(entry, define = {}) {
  const options = { bundle: true, minify: true, format: "iife", target: "es2022", legalComments: "none" };
  const result = buildSync({
    ...options,
    define,
    absWorkingDir: here,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(result.metafile.inputs)) {
    const folder = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  return result.outputFiles[0].text;
}

function licenceOf(folder) {
  const file = readdirSync(resolve(here, folder)).findLast((name) => name.startsWith("LICENSE"));
  return `${folder.replace("node_modules/", "")}\n\n${readFileSync(resolve(here, folder, file), "utf8")}`;
}

const script = bundle("src/main.tsx", { WORKER_SOURCE: JSON.stringify(bundle("src/engine/worker.ts")) });
const style = bundle("src/ui/style.css");
const parts = {
  script,
  style,
  digest: createHash("sha256").update(script).digest("base64"),
  licences: [...packages].sort().map(licenceOf).join("\n").replace(/--+/g, "-"),
};
const page = readFileSync(resolve(here, "src/page.html"), "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
writeFileSync(process.argv[2], page);
