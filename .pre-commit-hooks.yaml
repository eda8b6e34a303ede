# The launcher needs only Python 3.9 or later, so pre-commit has no environment to build.
- id: korean-lint
  name: Korean prose lint
  description: Finds double passives and translationese in Korean prose.
  entry: bin/sprag korean lint
  language: script
  files: (?i)\.(md|mdx|markdown|txt|rst|adoc|asciidoc|html?)$
  types: [text]
  require_serial: true
- id: ratchet-check
  name: Sprag rule file check
  description: Finds conflict markers, dead triggers, duplicates, home paths and secrets in ratchet.md.
  entry: bin/sprag ratchet check
  language: script
  files: (^|/)\.claude/ratchet\.md$
  require_serial: true
