"""Sessions with a bit of everything, and a store's content in a form that compares."""

from sprag.store import database, index
from tests.support.transcripts import Session

TABLES = ("session", "episode", "response", "call", "run", "mark")


def indexed():
    db = database.in_memory()
    index.update(db)
    return db


def dump(db):
    return {table: sorted(map(repr, map(tuple, db.execute(f"SELECT * FROM {table}")))) for table in TABLES}


def busy_session(place, rng, name="busy", steps=20):
    session = Session(place, name).prompt("시작해 줘")

    def streamed():
        message_id = f"msg_{rng.getrandbits(96):024x}"
        usage = {"input_tokens": rng.randint(1, 900), "output_tokens": 1}
        session.say("Looking.", message_id=message_id, usage=usage, stop_reason=None)
        session.bash("ls", message_id=message_id, usage={**usage, "output_tokens": 5})
        session.bash("pwd", message_id=message_id, usage={**usage, "output_tokens": 90})

    actions = [
        lambda: session.prompt(f"request {rng.random()}"),
        lambda: session.say("Done."),
        lambda: session.bash("make test", "error: no rule", exit_code=2),
        lambda: session.bash("API_TOKEN=k9f2mz81qq deploy"),
        lambda: session.bash("deploy k9f2mz81qq", "bad k9f2mz81qq", exit_code=1),
        lambda: session.edit("cart.py"),
        lambda: session.compact(),
        lambda: session.prompt("<command-name>/model</command-name>").prompt("<local-command-stdout>"),
        lambda: session.prompt("[Request interrupted by user]"),
        streamed,
    ]
    for _ in range(steps):
        rng.choice(actions)()
    return session.delegate("Explore", "Find it", lambda run: run.bash("grep -r x ."))
