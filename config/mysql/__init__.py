"""A database backend for living in a shop's MySQL or MariaDB."""
