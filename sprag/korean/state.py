"""The files that the Korean lint keeps under SPRAG_HOME."""

from __future__ import annotations

from sprag.host.kept import SESSION, Value

# By the checksum of a file's path. For a finding's checksum, how often it denied a write; after `told-`, that it
# was given as advice.
RAISED: Value[dict[str, int]] = Value(SESSION, "korean-{}")
