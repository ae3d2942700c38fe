// Usage: node pack.mjs VERSION FOLDER
//
// Puts the package's .tgz in the folder. ../build.mjs must have generated its sources.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import ts from "typescript";

const here = dirname(fileURLToPath(import.meta.url));
const web = dirname(here);
const entry = join(here, "src/index.ts");
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Returns the paths that the bundle imports. */
function bundle(outfile, opening = "") {
  const { metafile } = buildSync({
    entryPoints: [entry],
    outfile,
    banner: { js: opening },
    absWorkingDir: web,
    bundle: true,
    packages: "external",
    format: "esm",
    target: "es2020",
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
}

/** Writes the declarations that the entry point leads to, without what is marked as internal. */
function declare(outDir) {
  const { compilerOptions } = readJson(join(web, "tsconfig.json"));
  const program = ts.createProgram([entry], {
    ...ts.convertCompilerOptionsFromJson(compilerOptions, web).options,
    ...{ noEmit: false, declaration: true, emitDeclarationOnly: true, stripInternal: true },
    ...{ rootDir: web, outDir, types: [] },
  });
  const sources = new Set([entry]);
  for (const source of sources) {
    const { emitSkipped } = program.emit(program.getSourceFile(source), (path, text) => {
      // Node's rules want an import to name its file in full.
      const completed = text.replace(/(?<=from ")\.[^"]*/g, (name) => {
        sources.add(resolve(dirname(source), `${name}.ts`));
        return `${name}.js`;
      });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, completed);
    });
    if (emitSkipped) throw new Error(`${source} cannot be declared; run tsc to see why`);
  }
}

/** The dependencies are those that the bundle imports, from the page's versions on. */
function manifestOf(version, imports) {
  const manifest = readJson(join(here, "package.json"));
  for (const [name, least] of Object.entries(readJson(join(web, "package.json")).dependencies)) {
    if (imports.some((path) => `${path}/`.startsWith(`${name}/`))) {
      manifest.dependencies[name] = `^${least}`;
    }
  }
  return { name: manifest.name, version, ...manifest };
}

const [version, folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node pack.mjs VERSION FOLDER");
  process.exit(2);
}
const work = mkdtempSync(join(tmpdir(), "drover-client-"));
try {
  const imports = bundle(join(work, "browser.js"));
  // Node has no WebSocket of its own before version 22.
  bundle(join(work, "node.js"), 'import { WebSocket } from "ws";');
  declare(join(work, "types"));
  writeFileSync(join(work, "package.json"), JSON.stringify(manifestOf(version, imports), null, 2));
  for (const name of ["README.md", "example"]) {
    cpSync(join(here, name), join(work, name), { recursive: true });
  }
  cpSync(join(web, "../../LICENSE"), join(work, "LICENSE"));
  const pack = ["pack", "--loglevel=error", "--pack-destination", resolve(folder)];
  execFileSync("npm", pack, { cwd: work, stdio: ["ignore", "ignore", "inherit"] });
} finally {
  rmSync(work, { recursive: true });
}
