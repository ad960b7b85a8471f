// Drives the packaged extension in a real code-server and Chromium. Run by `./dev editors`, which puts both on the
// search path. With an argument, it saves a screenshot there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const home = mkdtempSync(join(tmpdir(), "neurula-editor-"));
const folder = join(home, "genomes");
const genome = join(folder, "veto.genome");
const state = ["--config", join(home, "config.yaml"), "--user-data-dir", join(home, "data")];

function writeSettings(more) {
  const settings = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "extensions.autoCheckUpdates": false,
    "terminal.integrated.gpuAcceleration": "off",
  };
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(home, "data", scope), { recursive: true });
    writeFileSync(join(home, "data", scope, "settings.json"), JSON.stringify({ ...settings, ...more }));
  }
}

function prepare() {
  mkdirSync(folder);
  const gate = join(root, "stdlib-genomes/gates/inhibition");
  const mistakes = "Gene trap  NNY[NT1] ADD[NT0] -> PRD[ip1]\nGene idle  SUP[acpt2] ANY[ip1] -> EXT\n";
  writeFileSync(genome, readFileSync(`${gate}.genome`, "utf8") + mistakes);
  copyFileSync(`${gate}.toml`, join(folder, "veto.toml"));
  writeSettings({ "neurula.path": join(root, "build/bin/neurula") });
  execFileSync("code-server", [...state, "--install-extension", join(root, "build/neurula.vsix")]);
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line);
    if (address) return address[1];
  }
  throw new Error("code-server did not start");
}

async function exercise(page) {
  const editor = page.locator(".view-lines").first();
  const passed = (what) => console.log(`ok    code-server: ${what}`);
  const command = async (name) => {
    await page.keyboard.press("F1");
    await page.keyboard.type(name);
    await page.locator(".quick-input-list").getByText(name).first().click();
  };

  await page.getByRole("treeitem", { name: "veto.genome" }).dblclick();
  await page.locator(".squiggly-warning").first().waitFor();
  passed("diagnostics");
  await editor.getByText(/fired.in.3.cells/).first().waitFor();
  await page.getByText(/fitness.1\.0000/).waitFor();
  passed("live results");

  if (process.argv[2]) {
    await command("Close Primary Side Bar");
    await editor.getByText("ADD", { exact: true }).last().hover();
    await page.getByText("This gene's value").waitFor();
    await page.screenshot({ path: process.argv[2] });
  }

  await editor.getByText("grown", { exact: true }).first().click();
  await page.keyboard.press("F2");
  await page.locator(".rename-input").fill("adult");
  await page.keyboard.press("Enter");
  await editor.getByText("adult", { exact: true }).nth(2).waitFor();
  passed("rename");

  await page.keyboard.press("Control+End");
  await page.keyboard.type("NOC -> DFN[");
  const suggestions = page.locator(".suggest-widget .monaco-list-row .label-name");
  await suggestions.getByText("NT2").waitFor();
  assert.deepEqual(await suggestions.allTextContents(), ["eNT", "NT0", "NT1", "NT2"]);
  await page.keyboard.press("Enter");
  passed("completion");

  await command("Neurula: Run Genome");
  await page.locator(".terminal-wrapper.active").waitFor();
  await page.locator(".xterm-rows").getByText(/expected/).waitFor();
  passed("run");

  await command("Neurula: Show Report Beside");
  const report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.getByText(/After step \d+: 3 neurons/).waitFor();
  passed("report");

  writeSettings({ "neurula.path": "/nowhere/neurula" });
  await page.getByText(/Cannot run "\/nowhere\/neurula"/).first().waitFor();
  passed("a missing executable is explained");
}

prepare();
const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
const server = spawn("code-server", [...state, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0", folder], {
  detached: true,
  stdio: ["ignore", "pipe", "inherit"],
  env: { ...process.env, EXTENSIONS_GALLERY: "{}" },
});
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const address = await addressOf(server);
  const page = await browser.newPage({ viewport: { width: 1100, height: 560 } });
  page.setDefaultTimeout(60_000);
  await page.route((url) => !url.href.startsWith(address), (route) => route.abort());
  await page.goto(address);
  await exercise(page).catch(async (error) => {
    await page.screenshot({ path: join(root, "build/editor-failure.png") });
    throw error;
  });
} finally {
  await browser.close();
  process.kill(-server.pid);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
