"""The commands that draw, install and set up the statusline."""
