"""One rule file for each framework, and the hooks for conventions that rules cannot state."""
