MESSAGES = {
    "fetching": "Sprag is downloading its pinned `{group}` packages. This happens once.",
    "failed": "could not install the `{group}` packages: {cause}\n"
    "Rules, checks and reports work without them. Run `{sprag} setup` to try again.",
    "offline": "the package index cannot be reached",
    "no_wheel": "the package index has no wheel of {package} for this machine ({machine})",
    "old_python": "The `{group}` packages need Python 3.10 or later. Without them, odt, ods, odp, rtf and epub "
    "files are not read.",
    "timeout": "the installer did not finish in {minutes} minutes",
    "certificate": "the package index's certificate is not trusted; behind a proxy, set PIP_CERT to its CA file",
    "no_installer": "found none of uv, venv and pip; install one (on Debian: python3-venv)",
    "missing": "the interpreter in SPRAG_PYTHON lacks one of: {modules}. Install them there, or unset SPRAG_PYTHON.",
    "broken": "the `{group}` packages are installed but do not import ({cause}). Run `{sprag} setup --rebuild`.",
}
