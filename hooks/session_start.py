"""SessionStart: load the rules that the user approved."""

from sprag.host.hook import Hook

with Hook("SessionStart") as hook, hook.feature("ratchet"):
    from sprag.ratchet import hooks as ratchet

    hook.run(ratchet.session_start)
