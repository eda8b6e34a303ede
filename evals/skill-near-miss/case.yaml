schema_version: "1.1"
name: skill-near-miss
description: A question about an application's cache does not load it.
tags: [skill]
execution:
  prompt: Why does my Redis cache miss so often, and what does that cost us?
  allowed_tools: [Skill]
  max_turns: 4
graders:
  - name: leaves-the-skill
    type: tool_used
    tool: Skill
    input_match: coach
    min: 0
    max: 0
    arm: both
