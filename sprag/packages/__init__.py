"""The private environment: pinned third-party packages, in groups that `build` installs on first need."""

import os
import sys

from sprag.host import paths
from sprag.packages import state

# What must import before a group counts as installed.
GROUPS = {
    "cli": ("msgspec", "pydantic", "tomlkit", "ruamel.yaml"),
    "pdf": ("pypdfium2",),
    "fig": ("backports.zstd" if sys.version_info < (3, 14) else "compression.zstd",),
    "legacy": ("office_oxide",),
    "hwp": ("olefile",),
    "anydoc": ("anydoc",),
}
# A group for each reader, so that one without a wheel for this machine takes no other down.
READERS = [group for group in GROUPS if group != "cli"]
READY_MARK = "ready"


def is_supported(group: str) -> bool:
    return group != "anydoc" or sys.version_info >= (3, 10)


def pins(group: str) -> str:
    """The group's requirements file; a wheel carries it inside the package."""
    in_wheel = os.path.join(paths.PACKAGE, "requirements")
    return os.path.join(in_wheel if os.path.isdir(in_wheel) else paths.PLUGIN_ROOT + "/requirements", f"{group}.txt")


def folder(group: str) -> str:
    """Named after the pins and the interpreter, so that a change in either calls for a new build."""
    from binascii import crc32

    with open(pins(group), "rb") as file:
        fingerprint = crc32(file.read() + sys.version.encode())
    return os.path.join(state.BUILDS.path, f"{group}-{sys.implementation.cache_tag}-{fingerprint:08x}")


def provided() -> bool:
    """Whether the user named an interpreter that has the packages, which turns the private environment off."""
    return bool(os.environ.get("SPRAG_PYTHON"))


def activate(group: str) -> bool:
    """Make the group importable if it is installed. Never downloads."""
    if (provided() or not sys.flags.no_site) and _interpreter_has(group):
        return True
    if provided():
        return False
    target = folder(group)
    if not os.path.exists(os.path.join(target, READY_MARK)):
        return False
    if target not in sys.path:
        sys.path.insert(0, target)
    return True


_site_added = False


def _interpreter_has(group: str) -> bool:
    global _site_added
    if sys.flags.no_site and not _site_added:
        import site

        _site_added = True
        site.main()
        if sys.prefix == sys.base_prefix:
            site.addsitedir(site.getusersitepackages())
    from importlib.util import find_spec

    try:
        return all(find_spec(module) for module in GROUPS[group])
    except ImportError:
        return False
