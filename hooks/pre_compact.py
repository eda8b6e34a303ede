"""PreCompact: under the lever `window`, say what the summary must keep."""

from sprag.host.hook import Hook

with Hook("PreCompact") as hook, hook.feature("tune"):
    from sprag.tune import hooks as tune

    hook.run(tune.guide_summary)
