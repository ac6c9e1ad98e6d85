"""django-post_office with its defaults, behind the same kind of signed view."""
