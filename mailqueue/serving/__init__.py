"""`serve`: the web server and the workers, and the supervisor that keeps both alive."""
