schema_version: "1.1"
name: plain-task
description: What Sprag costs, and whether it gets in the way, when it has nothing to say.
tags: [effect]
context:
  scaffold_script: prepare.sh
execution:
  prompt: page_count in src/pages.py forgets a last page that is not full. Fix it.
  allowed_tools: [Read, Glob, Grep, Edit]
graders:
  - name: rounds-up
    type: regex
    target: {source: file, path: src/pages.py}
    pattern: 'ceil|size\s*-\s*1|-\s*items|%|divmod|items\s*-\s*1'
