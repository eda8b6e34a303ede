"""A quick look at whether a command that exited 0 printed something like a diagnostic. `calls/hidden.py` decides."""

_READ_CHARS = 3000  # from each end
_SIGNS = (
    "error|fatal|fail|exception|usage:|err_|err!|not found|no such|no matches|no module|no test|no go files|illegal"
    "|invalid|unknown|unrecogni|denied|refused|cannot|can't|could not|unable to|does not|is not |not installed|missing"
    "|requires|but your|is a directory|ignored by|reformat|code style|diff in /"
).split("|")
# Starts of lines of source, diffs, lists and tables.
_QUOTING = ("   ", "\t", "+", "-", "#", "//", "* ", "|", ">", '"', "@", "=", "ok ", "(pass)", "✓", *"0123456789")


def may_hide(command_line: str) -> bool:
    """Whether the exit code could be another command's than the one that failed."""
    return "|" in command_line or ";" in command_line or "\n" in command_line or "$(" in command_line


def sounds_wrong(output: str) -> bool:
    if len(output) > 2 * _READ_CHARS:
        output = f"{output[:_READ_CHARS]}\n# {output[-_READ_CHARS:]}"  # the cut line counts as quoted
    lowered = f"{output.lower()}\n"
    narrow = lowered.encode("ascii", "replace").decode()  # one wide character slows every search of a text
    for sign in filter(narrow.__contains__, _SIGNS):
        at = lowered.find(sign)
        while at >= 0:
            end = lowered.find("\n", at)
            if not _is_quoted(lowered[lowered.rfind("\n", 0, at) + 1 : end]):
                return True
            at = lowered.find(sign, end)
    return False


def _is_quoted(line: str) -> bool:
    """Text that was only printed: code, a file's name, or a search's `file:12:` match."""
    if line.startswith(_QUOTING) or (len(line.split(maxsplit=1)) < 2 and ":" not in line):
        return True
    name, _, rest = line.partition(":")
    number, _, text = rest.partition(":")
    return "." in name and " " not in name and number.isdecimal() and not text.startswith("in ")
