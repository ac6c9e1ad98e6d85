"""Measures the service beside django-post_office. docs/performance.md has the results."""
