"""`python -m mkdocs_repoplan`, the same as `repoplan`."""

import sys

if __name__ == "__main__":
    # `-m` puts the current folder first on the path, where a repository's `yaml.py` would be run.
    if not sys.flags.safe_path:
        del sys.path[0]

    from mkdocs_repoplan.cli import main

    main()
