// Builds out/pulumi-k8s-lsp-TARGET.vsix, with the server inside, for each target given, or for all.
// The target "host" is this machine's.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const name = "pulumi-k8s-lsp";
const repository = join("..", "..");

/** Go's system and architecture for each of VS Code's targets. */
const platforms: Record<string, [string, string]> = {
  "linux-x64": ["linux", "amd64"],
  "linux-arm64": ["linux", "arm64"],
  "alpine-x64": ["linux", "amd64"],
  "alpine-arm64": ["linux", "arm64"],
  "darwin-x64": ["darwin", "amd64"],
  "darwin-arm64": ["darwin", "arm64"],
  "win32-x64": ["windows", "amd64"],
  "win32-arm64": ["windows", "arm64"],
};

async function bundle(): Promise<void> {
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  // The libraries' licences ask to travel with their code.
  const libraries = new Set(Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const licences = [...libraries].sort().flatMap((library) =>
    readdirSync(library)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `${library}\n\n${readFileSync(join(library, file), "utf8")}`),
  );
  writeFileSync("dist/LICENSES.txt", licences.join("\n\n"));
  copyFileSync(join(repository, "LICENSE"), "LICENSE");
  if (existsSync(join(repository, "NOTICE"))) {
    copyFileSync(join(repository, "NOTICE"), "dist/NOTICE");
  }
}

async function pack(target: string, [GOOS, GOARCH]: [string, string]): Promise<void> {
  const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
  const program = join(process.cwd(), "bin", GOOS === "windows" ? `${name}.exe` : name);
  rmSync("bin", { recursive: true, force: true });
  execFileSync("go", ["build", `-ldflags=-s -w -X main.version=v${version}`, "-o", program, `./cmd/${name}`], {
    cwd: repository,
    env: { ...process.env, GOOS, GOARCH, CGO_ENABLED: "0" },
    stdio: "inherit",
  });
  const licences = execFileSync("go", ["run", "./internal/release", "-licences", `${GOOS}/${GOARCH}`], { cwd: repository, maxBuffer: Infinity });
  writeFileSync(join("bin", "THIRD_PARTY_LICENSES"), licences);
  await createVSIX({ target, packagePath: `out/${name}-${target}.vsix`, dependencies: false, allowMissingRepository: true });
}

process.chdir(join(import.meta.dirname, ".."));
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(platforms);
const targets = asked.map((given) => {
  const target = given === "host" ? `${process.platform}-${process.arch}` : given;
  const platform = platforms[target];
  if (!platform) {
    console.error(`There is no target "${target}"; use host, ${Object.keys(platforms).join(", ")}.`);
    process.exit(2);
  }
  return { target, platform };
});
mkdirSync("out", { recursive: true });
await bundle();
for (const { target, platform } of targets) {
  await pack(target, platform);
}
