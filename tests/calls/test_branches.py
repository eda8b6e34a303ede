import os

from sprag.calls import branches, indirect


def test_a_folder_in_git_bashs_spelling_is_looked_up_in_windows_own():
    checkouts = {os.path.normpath("D:/shop"): "main"}
    commands = indirect.everything("Bash", "cd /d/shop && git commit")
    assert branches.at_last(commands, "C:\\work", lambda folder: (folder, checkouts.get(folder, ""))) == "main"
