"""The admin, through Django's test client."""
