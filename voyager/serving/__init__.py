"""Running a server: the process, and what a request passes before it reaches a view."""
