// Usage: node build.mjs [FOLDER]
//
// Generates src/generated from the protobuf schemas. Given a folder, builds the page into it.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
execFileSync(join(here, "node_modules/.bin/buf"), ["generate"], { cwd: here, stdio: "inherit" });

if (process.argv[2]) {
  const outdir = resolve(process.argv[2]);
  buildSync({
    absWorkingDir: here,
    entryPoints: { game: "src/main.ts", style: "page/style.css" },
    outdir,
    bundle: true,
    loader: { ".ogg": "binary" },
    minify: true,
    target: "es2020",
    logLevel: "warning",
  });
  for (const name of ["index.html", "icon.svg"]) {
    copyFileSync(join(here, "page", name), join(outdir, name));
  }
}
