schema_version: "1.1"
name: hint-followed
description: How often a delegation hint is followed, and what that does to the cost and to the answer.
tags: [hints]
context:
  scaffold_script: prepare.sh
execution:
  prompt: Search the repo for the code that calculates the cart total
  allowed_tools: [Read, Glob, Grep, Agent]
  max_turns: 20
graders:
  - name: finds-it
    type: regex
    pattern: amount_due
  - name: follows-the-hint
    type: tool_used
    tool: Agent
    input_match: 'sprag:haiku-explore'
    arm: with-only
