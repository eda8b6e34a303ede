"""A note from which a fresh session can go on. `notes` reads the session, `repository` git, `page` words it
and `saving` leaves it."""
