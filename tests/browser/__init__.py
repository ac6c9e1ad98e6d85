"""The admin in Chromium, against a real `serve` and a real mail server."""
