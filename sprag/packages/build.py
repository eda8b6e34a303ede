"""Builds a group of the private environment: under a lock, beside its final place, ready after a real import."""

import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from glob import escape, glob

from sprag import clock, config, files, packages, secrets, text
from sprag.errors import SpragError
from sprag.host import background, paths
from sprag.messages import t
from sprag.packages import state

INSTALL_TIMEOUT = 10 * clock.MINUTE
RETRY_AFTER = 6 * clock.HOUR
UNUSED_AFTER = 7 * clock.DAY
_NO_WHEEL = r"No matching distribution found for ([\w.-]+)|([\w.-]+)==\S+ has no (?:usable )?wheels"  # pip, uv


def require(group: str) -> None:
    """Make the group importable, building it first if need be. For commands only: a hook must not wait."""
    if not packages.activate(group):
        ensure(group)
        packages.activate(group)
    try:
        for module in packages.GROUPS[group] if group == "cli" else ():  # documents are read in a child process
            __import__(module)
    except Exception as error:
        raise SpragError(t("packages.broken", group=group, cause=type(error).__name__)) from error


def ensure(group: str, *, again: bool = False) -> None:
    if packages.provided():
        raise SpragError(t("packages.missing", modules=", ".join(packages.GROUPS[group])))
    target = packages.folder(group)
    paths.make_state(state.BUILDS.name)
    with state.BUILD_LOCK.of(group).held(wait=INSTALL_TIMEOUT):
        if not again and os.path.exists(os.path.join(target, packages.READY_MARK)):
            return
        print(t("packages.fetching", group=group), file=sys.stderr, flush=True)
        # A build that was killed can leave its installer running, so each has a folder of its own.
        for leftover in glob(escape(target) + ".new*"):
            shutil.rmtree(leftover, ignore_errors=True)
        staging = f"{target}.new{os.getpid()}"
        try:
            if cause := _install(group, staging):
                state.FAILURE.of(group).write(cause)
                raise SpragError(t("packages.failed", group=group, cause=cause))
            files.write_atomic(os.path.join(staging, packages.READY_MARK), b"")
            files.remove(os.path.join(target, packages.READY_MARK))  # first: half a folder must not pass as ready
            shutil.rmtree(target, ignore_errors=True)
            os.rename(staging, target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            shutil.rmtree(staging + ".venv", ignore_errors=True)
        state.FAILURE.of(group).forget()
        _remove_outdated(group, target)


def start_in_background(group: str) -> bool:
    """False if downloads are off, or a build is running already or failed a short while ago."""
    if packages.provided() or not config.get("packages.download"):
        return False
    pause = RETRY_AFTER if last_failure(group) else INSTALL_TIMEOUT  # a build that was killed left no failure
    if not state.BUILD_STARTED.of(os.path.basename(packages.folder(group))).claim_every(pause):
        return False
    background.start("setup", group)
    return True


def last_failure(group: str) -> str:
    return state.FAILURE.of(group).read() or ""


def import_failure(group: str, folder: str) -> str:
    """Why the group does not import from a folder, or an empty string if it does."""
    program = f"import sys; sys.path.insert(0, sys.argv[1]); import {', '.join(packages.GROUPS[group])}"
    return _run([sys.executable, "-I", "-S", "-c", program, folder])


def _install(group: str, staging: str) -> str:
    """Try each installer until the group imports. Returns the cause of failure, or an empty string."""
    options = ["--quiet", "--require-hashes", "--no-deps", "--only-binary", ":all:"]
    cause = t("packages.no_installer")
    for installer in _installers(staging + ".venv"):
        shutil.rmtree(staging, ignore_errors=True)
        command = [*installer, *options, "--target", staging, "-r", packages.pins(group)]
        cause = _run(command) or import_failure(group, staging)
        if not cause:
            break
    return cause


def _installers(scratch_venv: str) -> Iterator[list[str]]:
    if uv := shutil.which("uv"):
        yield [uv, "pip", "install", "--compile-bytecode", "--python", sys.executable]
    pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--no-user", "--retries", "1"]
    if not _run([sys.executable, "-I", "-m", "venv", "--clear", scratch_venv]):
        yield [os.path.join(scratch_venv, "Scripts" if os.name == "nt" else "bin", "python"), "-I", *pip]
    elif not _run([sys.executable, "-E", "-m", "pip", "--version"]):  # Debian without python3-venv
        yield [sys.executable, "-E", *pip]


def _run(command: list[str]) -> str:
    """The line of a failed command's output that gives the cause, or an empty string on success."""
    try:
        done = subprocess.run(
            command,
            cwd=paths.state(),  # not the project, whose files must not steer the installer
            env={**os.environ, "PIP_REQUIRE_VIRTUALENV": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=INSTALL_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        return t("packages.timeout", minutes=INSTALL_TIMEOUT // clock.MINUTE)
    except OSError as error:
        return f"{os.path.basename(command[0])}: {error.strerror}"
    if done.returncode == 0:
        return ""
    output = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
    if re.search(r"NewConnectionError|Network is unreachable|name resolution|dns error|ConnectTimeout", output):
        return t("packages.offline")
    if "CERTIFICATE_VERIFY_FAILED" in output:  # pip ends by saying that the package does not exist
        return t("packages.certificate")
    if wanted := re.search(_NO_WHEEL, output):
        system = " ".join(filter(None, (platform.system(), platform.machine(), *platform.libc_ver())))
        machine = f"{system}, Python {platform.python_version()}"
        return t("packages.no_wheel", package=wanted[1] or wanted[2], machine=machine)
    errors = [line for line in output.split("\n") if line.lower().startswith("error:")]  # hints follow them
    cause = errors[-1] if errors else output.rpartition("\n")[2]
    return text.clip(text.plain(secrets.mask(cause)), 200) or f"exit {done.returncode}"


def _remove_outdated(group: str, current: str) -> None:
    """Recent builds stay: a session that started before an update may still be using one."""
    for entry in os.scandir(state.BUILDS.path):
        is_retired = entry.name.partition("-")[0] not in packages.GROUPS
        outdated = is_retired or (entry.name.startswith(f"{group}-") and entry.path != current)
        if outdated and time.time() - entry.stat().st_mtime > UNUSED_AFTER:
            shutil.rmtree(entry.path, ignore_errors=True)
