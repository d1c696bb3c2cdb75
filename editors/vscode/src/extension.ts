// Starts `twhile lsp`, which does all the work.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { type Executable, LanguageClient } from "vscode-languageclient/node";

const documentSelector = [
  { language: "twhile" },
  { language: "twhile-rules" },
  { language: "twhile-derivation" },
  { pattern: "**/twhile.toml" },
];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  // A setting changes with each key in the settings page, so each restart waits for the one before.
  let started = start();
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("twhile")) started = started.then(deactivate).then(start, start);
    }),
  );
  await started;
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("twhile");
  const server: Executable = { command: settings.get("path", "twhile"), args: ["lsp"] };
  client = new LanguageClient("twhile", server, {
    documentSelector,
    initializationOptions: { rules: settings.get("rules") },
  });
  try {
    await client.start();
  } catch {
    const message = `Cannot run "${server.command} lsp". Install twhile, or give its place in the setting twhile.path.`;
    void window.showErrorMessage(message, "Open settings").then((choice) => {
      if (choice) void commands.executeCommand("workbench.action.openSettings", "twhile.path");
    });
  }
}
