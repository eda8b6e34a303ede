"""What a tool call does and how it went. Every feature asks here, so that they all agree.

    Which commands does a line run?        parse.parse, parse.of_tool, wrappers.shell_arguments
    And which do those run in turn?        indirect.everything
    On which git branch?                   branches.at_last
    Which program, and which task?         programs.tool_of, programs.shape
    Does it look, check, change or edit?   kinds.of_call, kinds.of_command
    Which files does it write?             edits.by_command, cmdlets.written_files
    What sort of program is it?            the word lists of vocabulary
    Can it be taken back?                  destructive.find
    Is it a test run, a build, a lint?     runs.purpose
    Which edits and runs, in what order?   steps.of_call
    Did that run pass?                     steps.judge, results.outcome, results.reports_failed_tests
    Did it fail behind a pipe?             hidden.error_in
    What kind of error is it, and why?     failures.classify, worded by diagnostics and causes

Their data, with examples, is in `vocabulary.py`, `causes.py`, `destructive.txt` and `patterns/`.
Nothing is imported here, so that a hook loads only what it asks.
"""
