"""What a repository holds: its files, manifests, git state and forge."""
