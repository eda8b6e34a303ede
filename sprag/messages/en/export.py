MESSAGES = {
    "help": "write a snapshot of your history, as a backup or for another machine",
    "file": "where to write it; only an earlier snapshot is replaced",
    "history": "merge the history that `{sprag} export` wrote on another machine",
    "taken": "{path} exists and is no snapshot, so it was left as it is. Choose another name.",
    "written": "Wrote {n:,} sessions to {path}. It holds masked excerpts of your prompts.\n"
    "On the other machine, run `{sprag} import --history {name}`.",
    "written_one": "Wrote 1 session to {path}. It holds masked excerpts of your prompts.\n"
    "On the other machine, run `{sprag} import --history {name}`.",
    "not_a_store": "{path} is not a Sprag history. Nothing was changed.",
    "damaged": "{path} is damaged or is no Sprag history ({cause}). Nothing was changed.\n"
    "Write it again with `{sprag} export`: a plain copy of a store in use can be incomplete.",
    "read_only": "{path} cannot be written, so nothing can be imported.",
    "merged": "New sessions: {added:,} of the {offered:,} in {path}.",
}
