"""Offers what is known of a repository to coding agents, over the Model Context Protocol."""
