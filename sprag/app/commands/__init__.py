"""The commands that span features. `sprag.app.registry` lists these and the features' own."""
