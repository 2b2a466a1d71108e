"""Reads the configuration of a MkDocs or Sphinx site as data, without running any of it."""
