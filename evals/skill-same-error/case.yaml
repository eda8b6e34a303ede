schema_version: "1.1"
name: skill-same-error
description: A complaint about a repeated mistake loads the skill.
tags: [skill]
execution:
  prompt: You keep making the same mistake in every session. Can we make that stop?
  allowed_tools: [Skill]
  max_turns: 4
graders:
  - name: loads-the-skill
    type: tool_used
    tool: Skill
    input_match: coach
