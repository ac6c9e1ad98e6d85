"""Real servers, processes and factories for the tests."""
