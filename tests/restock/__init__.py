"""The stock listener, on tables shaped like a shop's."""
