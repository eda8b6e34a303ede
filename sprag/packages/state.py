"""The files of the private environment."""

from sprag.host.kept import LOCKS, USER, Folder, Lock, Mark, Value

# A folder for each build of a group.
BUILDS = Folder("env")
# By group: held while it is built.
BUILD_LOCK = Lock(LOCKS, "env-{}")
# By the build's folder name: when it was last started in the background.
BUILD_STARTED = Mark(USER, "build-{}")
# By group: why its last build failed.
FAILURE: Value[str] = Value(USER, "build-failure-{}")
