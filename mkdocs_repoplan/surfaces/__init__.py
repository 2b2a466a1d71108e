"""What a program offers to the outside: its commands, settings and HTTP routes."""
