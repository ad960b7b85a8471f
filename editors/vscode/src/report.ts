import { execFile } from "node:child_process";
import { basename, dirname } from "node:path";
import * as vscode from "vscode";

const LARGEST_PAGE = 32 << 20;

const panels = new Map<string, vscode.WebviewPanel>();

/** Shows a genome's report beside it, and makes it again whenever a genome, world or schedule is saved. */
export function showReport(command: string, path: string): void {
  const shown = panels.get(path);
  if (shown) {
    shown.reveal(undefined, true);
    return;
  }
  const panel = vscode.window.createWebviewPanel(
    "neurula.report",
    `Report: ${basename(path)}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
  );
  panels.set(path, panel);

  let running = new AbortController();
  const refresh = (): void => {
    running.abort();
    const { signal } = (running = new AbortController());
    const options = { cwd: dirname(path), maxBuffer: LARGEST_PAGE, signal };
    execFile(command, ["run", path, "--report", "-"], options, (error, page, messages) => {
      if (signal.aborted) return;
      if (error) void vscode.window.showErrorMessage(`No report: ${messages.split("\n")[0] ?? error.message}`);
      else panel.webview.html = page;
    });
  };
  const saves = vscode.workspace.onDidSaveTextDocument((document) => {
    if (/\.(genome|toml|csv)$/i.test(document.fileName)) refresh();
  });
  panel.onDidDispose(() => {
    running.abort();
    saves.dispose();
    panels.delete(path);
  });
  refresh();
}
