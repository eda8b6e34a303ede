schema_version: "1.1"
name: skill-cache-miss
description: A question about Claude Code's own cache loads the skill.
tags: [skill]
execution:
  prompt: Why did my Claude Code prompt cache miss so often yesterday?
  allowed_tools: [Skill]
  max_turns: 4
graders:
  - name: loads-the-skill
    type: tool_used
    tool: Skill
    input_match: coach
