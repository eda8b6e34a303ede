// Answers `/sprag` as a command of Claude Code's own. sprag/app/mod.py decides, and replies in lines of JSON.
// With no reply, as for `/sprag learn`, the command goes on to the UserPromptExpansion hook.
export function register(on) {
  on("command.run", { command: "sprag:sprag" }, async ($, e, next) => {
    const child = $.process.spawn({
      argv: ["sh", `${$.plugin.root}/bin/sprag`, "hook", "mod_command"],
      env: { CLAUDE_PROJECT_DIR: await $.session.root(), COLUMNS: String(e.presentation.columns) },
      input: JSON.stringify({ session_id: await $.session.id(), command_args: e.args }),
    });
    let reply = {};
    let unread = "";
    try {
      for await (const { stream, text } of child) {
        if (stream !== "stdout") continue;
        const lines = (unread + text).split("\n");
        unread = lines.pop();
        for (const line of lines) {
          reply = JSON.parse(line);
          $.ui.status(reply.status);
        }
      }
    } finally {
      $.ui.status(undefined);
    }
    return reply.text ? { text: reply.text, isTextDisplayOnly: true } : next(e);
  });
}
