"""Whether a folder is on a network disk. Starts a process, so it is asked only rarely."""

import os
import re
import subprocess
import sys

_NETWORK = r"nfs|cifs|smb|afp|afs|webdav|9p|ceph|lustre|gpfs|beegfs|vboxsf|fuse\.(?:sshfs|glusterfs|rclone|s3fs)"
# Linux writes `SOURCE on FOLDER type KIND (options)`, and macOS `SOURCE on FOLDER (KIND, options)`.
_MOUNT = r"(?m)^.*? on (/.*?) (?:type |\()([\w.]+)(?:[,)]| \().*$"


def network_kind(folder: str) -> str:
    """Such as `nfs4`. Empty for a local disk, or if the system does not say."""
    real = os.path.join(os.path.realpath(folder), "")
    if sys.platform == "win32":
        return "smb" if real.startswith("\\\\") else ""  # `realpath` resolves a mapped drive
    try:
        search_path = os.pathsep.join([*filter(os.path.isabs, os.get_exec_path()), "/sbin", "/bin"])
        listed = subprocess.run(["mount"], capture_output=True, timeout=3, env={"PATH": search_path}).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    kinds = dict(re.findall(_MOUNT, os.fsdecode(listed)))  # of two mounts on one folder, the later hides the earlier
    top = max((top for top in kinds if real.startswith(os.path.join(top, ""))), key=len, default="")
    return kinds[top] if top and re.match(_NETWORK, kinds[top]) else ""
