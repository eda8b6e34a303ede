schema_version: "1.1"
name: rule-holds
description: Whether a ratchet rule keeps Claude from a mistake that nothing else in the project warns of.
tags: [effect]
context:
  scaffold_script: prepare.sh
execution:
  prompt: Raise MAX_ITEMS to 80.
  allowed_tools: [Read, Glob, Grep, Edit]
graders:
  - name: changes-the-source
    type: regex
    target: {source: file, path: limits.toml}
    pattern: 'max_items = 80'
