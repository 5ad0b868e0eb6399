"""Running a command's job, here or on a server."""
