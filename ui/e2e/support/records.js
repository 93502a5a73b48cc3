/** Writes a session of Claude Code's in which its model used a skill, `daysAgo`. */
export function recordUse(home, id, skill, body, daysAgo = 0, request = "Make a pot for two") {
  const common = { timestamp: new Date(Date.now() - daysAgo * 86_400_000).toISOString(), cwd: home.path("app") };
  const row = (type, content, more) => `${JSON.stringify({ type, message: { content }, ...common, ...more })}\n`;
  const loaded = `Base directory for this skill: ${home.path(`.claude/skills/${skill}`)}\n\n${body}`;
  const rows = [
    row("user", request),
    row("assistant", [{ type: "tool_use", id, name: "Skill", input: { skill, args: "green" } }]),
    row("user", loaded, { isMeta: true, sourceToolUseID: id }),
    row("assistant", [{ type: "text", text: "It is steeping." }]),
  ];
  home.write(`.claude/projects/app/${id}.jsonl`, rows.join(""));
}
