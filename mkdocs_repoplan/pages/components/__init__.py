"""The sections of a component's page."""
