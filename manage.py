#!/usr/bin/env python
"""Runs the commands from a checkout."""

from config.cli import main

if __name__ == "__main__":
    main()
