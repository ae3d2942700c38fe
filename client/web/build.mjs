// Usage: node build.mjs [FOLDER]
//
// Generates package/src/generated from the protobuf schemas, and src/generated from the built-in art.
// Given a folder, builds the page into it.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
execFileSync(join(here, "node_modules/.bin/buf"), ["generate"], { cwd: here, stdio: "inherit" });

const art = join(here, "../../art");
const read = (name) => readFileSync(join(art, name), "utf8");
const images = readdirSync(art)
  .filter((name) => name.endsWith(".svg"))
  .map((name) => [name, read(name).replace(/>\s+</g, "><")]);
mkdirSync(join(here, "src/generated"), { recursive: true });
writeFileSync(
  join(here, "src/generated/art.ts"),
  `export const TABLE = ${read("looks.json")};
export const PALETTE = ${read("palette.json")};
export const IMAGES: Record<string, string> = ${JSON.stringify(Object.fromEntries(images))};
`,
);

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
