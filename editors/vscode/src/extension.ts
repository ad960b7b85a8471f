import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { showReport } from "./report";

const PATH_SETTING = "neurula.path";

let client: LanguageClient | undefined;

/** The executable, if it runs. Otherwise it tells the user what to do. */
async function findExecutable(): Promise<string | undefined> {
  const path = vscode.workspace.getConfiguration().get(PATH_SETTING, "neurula");
  try {
    await promisify(execFile)(path, ["--version"]);
    return path;
  } catch {
    void explainMissing(path);
    return undefined;
  }
}

async function explainMissing(path: string): Promise<void> {
  const message =
    `Cannot run "${path}". Install Neurula, or build it with ./dev in its checkout, ` +
    `and set ${PATH_SETTING} to the full path of build/bin/neurula.`;
  if (await vscode.window.showErrorMessage(message, "Open Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}

async function restartServer(): Promise<void> {
  await deactivate();
  const command = await findExecutable();
  if (command === undefined) return;
  // The server tells worlds from other TOML files, and leaves those alone.
  const worlds = { scheme: "file", pattern: "**/*.toml" };
  const documentSelector = [...["file", "untitled"].map((scheme) => ({ scheme, language: "genome" })), worlds];
  client = new LanguageClient("neurula", "Neurula", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

/** Saves everything, since the genome's world and the files that it uses count too. */
async function prepareGenome(): Promise<{ command: string; path: string } | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "genome" || document.isUntitled) {
    void vscode.window.showInformationMessage("Open a saved .genome file first.");
    return undefined;
  }
  const command = await findExecutable();
  if (command === undefined) return undefined;
  await vscode.workspace.saveAll();
  return { command, path: document.uri.fsPath };
}

async function reportOnGenome(): Promise<void> {
  const genome = await prepareGenome();
  if (genome !== undefined) showReport(genome.command, genome.path);
}

/** Runs a command on the open genome, with no shell, so that a file's name is never taken for code. */
async function runOnGenome(verb: "run" | "test" | "explain"): Promise<void> {
  const genome = await prepareGenome();
  if (genome === undefined) return;
  const { command, path } = genome;
  const execution = new vscode.ProcessExecution(command, [verb, path], { cwd: dirname(path) });
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, verb, "Neurula", execution);
  task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("neurula.run", () => runOnGenome("run")),
    vscode.commands.registerCommand("neurula.test", () => runOnGenome("test")),
    vscode.commands.registerCommand("neurula.explain", () => runOnGenome("explain")),
    vscode.commands.registerCommand("neurula.report", reportOnGenome),
    vscode.commands.registerCommand("neurula.restart", restartServer),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) await restartServer();
    }),
  );
  await restartServer();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}
