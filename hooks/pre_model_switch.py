"""PreModelSwitch: under the lever `cold-prompt`, ask before a large warm cache is rebuilt."""

from sprag.host.hook import Hook

with Hook("PreModelSwitch") as hook, hook.feature("tune"):
    from sprag.tune import hooks as tune

    hook.run(tune.ask_before_switch)
