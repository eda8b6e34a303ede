"""A private mount namespace, in which a folder can be full or read-only even for root."""

import os
import shutil
import subprocess

from tests.support import need


class Mounts:
    """While it is open, `box.run` runs inside it."""

    def __init__(self, box):
        self._box = box

    def __enter__(self):
        need(shutil.which("unshare") and shutil.which("nsenter"), "needs unshare and nsenter")
        as_user = os.geteuid() != 0
        holder = ["unshare", "-rm" if as_user else "-m", "sh", "-c", "echo ready; cat"]
        self._holder = subprocess.Popen(
            holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={"PATH": os.environ["PATH"]}
        )
        need(self._holder.stdout.readline() == b"ready\n", "needs the right to make a mount namespace")
        user = ["-U", "--preserve-credentials"] if as_user else []
        self._enter = ["nsenter", "-t", str(self._holder.pid), *user, "-m"]
        self._box.prefix = [*self._enter, "sh", "-c", 'cd "$0" && exec "$@"', str(self._box.project)]
        return self

    def __exit__(self, *exception):
        self._box.prefix = []
        self._holder.communicate()

    def sh(self, script, *arguments):
        subprocess.run([*self._enter, "sh", "-ec", script, "sh", *map(str, arguments)], check=True)

    def make_read_only(self, folder):
        self.sh('mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"', folder)

    def fill(self, folder, spare_kilobytes):
        """Put the folder, with its content, on a disk that has only so much room left."""
        script = """cp -a "$1" "$1.kept"; mount -t tmpfs -o size=32m none "$1"; cp -a "$1.kept/." "$1"
            cat /dev/zero > "$1/ballast" 2>/dev/null || truncate -s "-$2K" "$1/ballast" """
        self.sh(script, folder, spare_kilobytes)
